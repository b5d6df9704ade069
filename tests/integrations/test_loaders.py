"""The real frameworks, from a file to a query's answer. Texts are embedded as counts of their words."""

import json
import re
import zlib

import pytest
from langchain_core.embeddings import Embeddings
from langchain_core.vectorstores import InMemoryVectorStore
from llama_index.core import SimpleDirectoryReader, VectorStoreIndex
from llama_index.core.embeddings import BaseEmbedding
from llama_index.core.schema import MetadataMode

from oatmill import OatmillError
from oatmill.integrations.langchain import OatmillLoader
from oatmill.integrations.llama_index import OatmillReader
from tests.docx import docx, paragraph
from tests.pdfs import scan_pdf, text_pdf

PAGES = [["The miller weighed the oats."], [], ["Barley is malted in spring."], ["Rye makes a dark loaf."]]
QUERY = "When is barley malted?"


def counts(text):
    vector = [0.0] * 256
    for word in re.findall(r"\w+", text.lower()):
        vector[zlib.crc32(word.encode()) % len(vector)] += 1
    return vector


class LangChainCounts(Embeddings):
    embed_query = staticmethod(counts)

    def embed_documents(self, texts):
        return [counts(text) for text in texts]


class LlamaCounts(BaseEmbedding):
    def _get_text_embedding(self, text):
        return counts(text)

    def _get_query_embedding(self, query):
        return counts(query)

    async def _aget_query_embedding(self, query):
        return counts(query)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "grain.pdf").write_bytes(text_pdf(PAGES))
    (tmp_path / "minutes.docx").write_bytes(docx(paragraph("Minutes of the meeting")))
    return tmp_path


@pytest.mark.parametrize("mode", ["page", "chunk"])
def test_langchain_query_finds_the_right_page(folder, mode):
    documents = OatmillLoader(folder, mode=mode, chunker="page").load()
    (best,) = InMemoryVectorStore.from_documents(documents, LangChainCounts()).similarity_search(QUERY, k=1)
    assert (best.page_content, best.metadata["page_number"]) == (PAGES[2][0], 3)
    assert [one.metadata["citation"] for one in documents] == [
        *(f"grain.pdf, p. {n}" for n in (1, 3, 4)),
        "minutes.docx",
    ]
    assert {type(value) for one in documents for value in one.metadata.values()} == {str, int}


@pytest.mark.parametrize("mode", ["page", "chunk"])
def test_llama_index_query_finds_the_right_page(folder, mode):
    documents = OatmillReader(mode=mode, chunker="page").load_data(folder, extra_info={"team": "mill"})
    best = (
        VectorStoreIndex.from_documents(documents, embed_model=LlamaCounts())
        .as_retriever()
        .retrieve(QUERY)[0]
    )
    assert (best.text, best.metadata["page_label"], best.metadata["team"]) == (PAGES[2][0], "3", "mill")
    prompt = best.node.get_content(MetadataMode.LLM)
    assert ("grain.pdf, p. 3" in prompt, best.metadata["sha256"] in prompt) == (True, False)


def test_reader_serves_llama_index_s_directory_reader(folder):
    extractors = dict.fromkeys((".pdf", ".docx"), OatmillReader())
    documents = SimpleDirectoryReader(folder, file_extractor=extractors, raise_on_error=True).load_data()
    assert [one.metadata["page_number"] for one in documents] == [1, 3, 4, 1]


def test_chunk_over_pages_cites_them_with_its_boxes_and_keeps_its_id(folder):
    (chunk,), (again,) = (OatmillLoader(folder / "grain.pdf", mode="chunk").load() for _ in range(2))
    assert (chunk.metadata["citation"], chunk.id) == ("grain.pdf, pp. 1-4", again.id)
    assert [box["page_number"] for box in json.loads(chunk.metadata["boxes"])] == [1, 3, 4]


@pytest.mark.parametrize(
    "load",
    [
        lambda sources, **more: OatmillLoader(sources, **more).lazy_load(),
        lambda sources, **more: OatmillReader(**more).lazy_load_data(sources),
    ],
    ids=["langchain", "llama_index"],
)
def test_loading_is_lazy_and_no_failure_is_silent(folder, load, caplog):
    sources, failures = [folder / "minutes.docx", folder / "absent.pdf", scan_pdf()], []
    documents = load(sources)
    assert next(documents).metadata["file_name"] == "minutes.docx"
    with pytest.raises(OatmillError, match=r"absent\.pdf"):
        next(documents)
    assert len(list(load(sources, on_error=failures.append, use_ocr=False))) == 1
    assert ([failure.code for failure in failures], "needs OCR" in caplog.text) == (["source_missing"], True)
    with pytest.raises(OatmillError, match="Did you mean 'page'"):
        load(sources, mode="pages")
