from support.server import MODEL
from worksample.models.gateway import Gateway
from worksample.records.model import ModelSpec, Request
from worksample.records.settings import Settings

DOLLAR_A_CALL = {"input_usd_per_mtok": 0, "output_usd_per_mtok": 100_000}
"""At the stand-in's 10 tokens a reply."""


def spec(server, **fields):
    """The stand-in's model, with a back-off that a test can wait for."""
    return ModelSpec(**{"name": "stand-in", "model": MODEL, "api_base": server.url, "backoff_s": 0.002} | fields)


def question(model, text="Hello", role="agent", **fields):
    return Request(model=model, role=role, messages=[{"role": "user", "content": text}], **fields)


def gateway(folder, warnings=None, **settings):
    return Gateway(folder, Settings(**settings), warn=([] if warnings is None else warnings).append)


def echo(body):
    return f"You said {body['messages'][-1]['content']}"


def in_turn(*replies):
    """Each reply once, and the last from then on."""
    left = list(replies)
    return lambda body: left.pop(0) if len(left) > 1 else left[0]
