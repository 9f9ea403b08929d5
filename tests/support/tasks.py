from functools import cache

from support.paths import LOANS
from worksample.certifying.certificate import make_task
from worksample.drafting.folders import load_blueprint
from worksample.records.dataset import TaskSet
from worksample.records.task import Bundle


@cache
def bundle(folder=LOANS, level=1, seed=0):
    blueprint, documents = load_blueprint(folder)
    return Bundle(task=make_task(blueprint, documents, level, seed), blueprint=blueprint, documents=documents)


@cache
def task_set(folder=LOANS, per_level=2):
    blueprint, documents = load_blueprint(folder)
    tasks = [bundle(folder, level + 1, seed).task for level in range(blueprint.levels) for seed in range(per_level)]
    return TaskSet(tasks, {blueprint.id: blueprint}, {document.sha256: document for document in documents})
