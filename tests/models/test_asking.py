import pytest

from support.gateway import in_turn
from support.models import FakeModels
from worksample.errors import InputError, ModelError
from worksample.models.asking import Speaker
from worksample.models.prompts import prompt_versions, render
from worksample.records.base import Record
from worksample.records.model import ModelSpec, Reply


class Count(Record):
    total: int


class Program(Record):
    name: str
    code: str


@pytest.fixture(autouse=True)
def prompts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "prompts").mkdir()
    (tmp_path / "prompts" / "count.jinja").write_text("Count {{ things | json }}.\n")
    return tmp_path / "prompts"


async def ask(models, kind=Count, **options):
    return await Speaker(models, ModelSpec(name="m", model="m"), "analyst").ask("count", kind, things=["é"], **options)


@pytest.mark.parametrize(
    "text", ['{"total": 2}', 'Sure: {"total": 2} as asked }', 'See {this}.\r\n```JSON\r\n{"total": 2}\r\n```\r\n']
)
async def test_a_record_is_found_whatever_surrounds_it(text):
    models = FakeModels(in_turn(text))
    assert await ask(models) == Count(total=2)
    assert [request.messages for request in models.requests] == [[{"role": "user", "content": 'Count ["é"].'}]]


async def test_code_comes_in_a_block_of_its_own():
    text = '```json\n{"name": "a"}\n```\n````python\nfence = """\n```\n"""\n````'
    assert await ask(FakeModels(in_turn(text)), Program) == Program(name="a", code='fence = """\n```\n"""\n')


@pytest.mark.parametrize(
    ("first", "problem"),
    [
        ("Two.", "not a JSON object"),
        ('{"totl": 2}', 'try "total"'),
        ('{"total": 3}', "must be even"),
        (Reply(message={"role": "assistant", "content": '{"total": 4}'}, truncated=True), "cut off"),
    ],
)
async def test_an_unusable_reply_is_sent_back_with_its_problem(first, problem):
    models = FakeModels(in_turn(first, '{"total": 2}'))
    assert await ask(models, check=lambda count: ["must be even"] * (count.total % 2)) == Count(total=2)
    assert problem in models.requests[1].messages[-1]["content"]


async def test_re_asking_is_bounded_and_the_next_run_may_try_again():
    models = FakeModels(in_turn("No."))
    with pytest.raises(ModelError, match="the analyst"):
        await ask(models)
    assert len(models.requests) == 3
    assert models.forgotten == models.requests[-1:]


def test_a_missing_variable_names_the_prompt():
    with pytest.raises(InputError, match=r"prompts/count\.jinja.*things"):
        render("count")


def test_a_users_prompt_takes_the_place_of_the_bundled_one(prompts):
    bundled = prompt_versions()["re_ask"]
    (prompts / "re_ask.jinja").write_text("Once more.")
    assert render("re_ask") == "Once more."
    assert prompt_versions()["re_ask"] != bundled
