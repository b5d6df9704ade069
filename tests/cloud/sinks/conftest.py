import ipaddress
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from oatmill.cloud.sinks import delivery
from tests.cloud.sinks.post import Post
from tests.sinks import Kafka, Postgres, Receiver, postgres_programs


@pytest.fixture(scope="session")
def certificate():
    """One for 127.0.0.1 that signs itself, and its key, as PEM."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=test")
    host = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    draft = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    signed = draft.add_extension(host, critical=False).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return signed.public_bytes(pem).decode(), private.decode()


@pytest.fixture(scope="session")
def postgres_server(certificate):
    if not postgres_programs():
        pytest.skip("PostgreSQL is not installed")
    with Postgres(certificate) as server:
        yield server


@pytest.fixture
def postgres(postgres_server):
    postgres_server.query("DROP TABLE IF EXISTS pdftotext")
    return postgres_server


@pytest.fixture
def kafka():
    with Kafka() as cluster:
        yield cluster


@pytest.fixture
def receiver():
    with Receiver() as server:
        yield server


@pytest.fixture
def post(world, monkeypatch):
    monkeypatch.setattr(delivery, "resting_until", {})
    return Post(world)
