from worksample.records.model import Reply


class FakeModels:
    """Models played by a function from a request to a text, an assistant message or a Reply."""

    def __init__(self, answer):
        self.answer, self.requests, self.forgotten = answer, [], []

    async def complete(self, request):
        self.requests.append(request)
        reply = self.answer(request)
        if isinstance(reply, str):
            reply = {"role": "assistant", "content": reply}
        return reply if isinstance(reply, Reply) else Reply(message=reply)

    async def forget(self, request):
        self.forgotten.append(request)
