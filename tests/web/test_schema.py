"""Generated requests, valid and not, against the server's own description of itself."""

import re

import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

EXAMPLES_EACH = 3


def test_no_request_is_a_server_error(serve, captioned, tmp_path, monkeypatch, site):
    monkeypatch.setenv("LIMNER_MULBERRY_URL", f"{site.url}/pack")
    monkeypatch.chdir(tmp_path)
    api = serve()
    api.call("sources", path=str(captioned({"a.jpg": "A bird", "b.jpg": "A red barn"})))
    api.settled()
    document = api.upload(b"A bird sits on a barn.\n\nIt sings.", "a.md").json()["id"]
    draft = api.request("POST", "/api/work/documents", body=b"A bird sings.").json()["id"]
    picture = api.call("browse")["pictures"][0]["id"]
    schema = schemathesis.openapi.from_url(f"{api.root}/openapi.json", headers=api.headers)
    operations = [found.ok() for found in schema.get_all_operations()]
    answered = set()

    def grounded(value):
        """With ids that exist, so that a request gets past the look-up."""
        if isinstance(value, dict):
            return {name: grounded(each) for name, each in value.items()}
        if isinstance(value, list):
            return list(map(grounded, value))
        return picture if re.fullmatch("[0-9a-f]{16}", str(value)) else value

    for operation in operations:

        @given(st.one_of([operation.as_strategy(generation_mode=m) for m in GenerationMode]))
        @settings(
            max_examples=EXAMPLES_EACH,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        def ask(case):
            case.body, case.path_parameters = grounded(case.body), grounded(case.path_parameters)
            if case.path.startswith("/api/documents/"):
                case.path_parameters = {"id": document}
            if case.path.startswith("/api/work/documents/{id}"):
                case.path_parameters = {"id": draft}
            if case.path == "/api/folders":
                case.query = {"path": f"{tmp_path}/{str(case.query).replace('.', '')}"}
            if isinstance(case.body, dict) and isinstance(path := case.body.get("path"), str):
                # Nothing outside the test's own folder may be indexed.
                case.body["path"] = f"{tmp_path}/{path.replace('.', '')}"
            checks = [not_a_server_error, response_schema_conformance]
            assert case.call_and_validate(headers=api.headers, checks=checks).status_code != 401
            answered.add(case.operation.label)

        ask()
    assert len(answered) == len(operations) > 10
