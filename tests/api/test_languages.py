import io

from oatmill.cloud.messages import DirectResult


class OcrFunction:
    def invoke(self, FunctionName, Payload):
        result = DirectResult(languages=["deu", "eng", "osd", "own_model"])
        return {"Payload": io.BytesIO(result.model_dump_json().encode())}


def test_languages_are_the_ocr_functions_by_name_without_its_other_models(call, world):
    world.stack.functions = OcrFunction()
    status, body = call("GET", "/languages")
    named = [(language["code"], language["name"]) for language in body["data"]["languages"]]
    assert (status, named) == (200, [("eng", "English"), ("deu", "German"), ("own_model", "own_model")])
