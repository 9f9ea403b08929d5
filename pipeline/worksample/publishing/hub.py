"""The Hugging Face Hub. Its client finds the token and the endpoint, as it does for any other tool."""

from pathlib import Path

import huggingface_hub as hf
from huggingface_hub.errors import HfHubHTTPError, HFValidationError, RepositoryNotFoundError
from huggingface_hub.utils import httpx, validate_repo_id  # type: ignore[attr-defined]  # Exported lazily.

from worksample.errors import Fault, InputError, WorksampleError
from worksample.publishing.layout import CARD, DATA, MANIFEST
from worksample.publishing.output import files_in

# The client wraps a failed large-file upload in RuntimeError, and a reply it cannot parse gives ValueError.
_TROUBLE = (httpx.HTTPError, OSError, RuntimeError, ValueError)
_LOG_IN = "run `hf auth login` or set HF_TOKEN"


def check_repo_id(repo: str) -> None:
    try:
        validate_repo_id(repo)
    except HFValidationError:
        raise InputError(f'--repo "{repo}": not a Hub id; write org/name, in letters, digits, - _ and .') from None
    if "/" not in repo:
        raise InputError(f'--repo "{repo}": name its owner too, as in org/{repo}')


def download(repo: str, revision: str | None) -> Path:
    """The dataset's folder in the client's cache. No file but the manifest and the Parquet parts is fetched."""
    try:
        patterns = [MANIFEST, f"{DATA}/*.parquet"]
        folder = Path(hf.snapshot_download(repo, repo_type="dataset", revision=revision, allow_patterns=patterns))
    except _TROUBLE as error:
        if _status(error) in (401, 403, 404) or isinstance(error, HFValidationError):
            why = f"has no such dataset{' at ' + revision if revision else ''}; if it is private, {_LOG_IN}"
        else:
            why = "gave no usable answer; check the path, or your connection"
        raise InputError(f"{repo}: no such folder here, and the Hub {why}") from error
    if not (folder / MANIFEST).is_file():
        raise InputError(f"{repo}: this Hub dataset is not worksample's; it has no {MANIFEST}")
    return folder


def upload(folder: Path, repo: str, *, public: bool) -> str:
    """Make the repository hold this dataset, in one commit, and give its address."""
    api = hf.HfApi()
    try:
        existing = _existing(api, repo)
        if existing and existing.private is False and not public:
            raise InputError(f"{repo}: is public; add --public to publish there, or choose another --repo")
        if existing is None:
            api.create_repo(repo, repo_type="dataset", private=not public)
        _commit(api, folder, repo, present=api.list_repo_files(repo, repo_type="dataset") if existing else [])
        if existing and existing.private and public:
            api.update_repo_settings(repo, repo_type="dataset", private=False)
    except _TROUBLE as error:
        raise _upload_error(repo, error) from error
    return f"{api.endpoint}/datasets/{repo}"


def _existing(api: hf.HfApi, repo: str) -> hf.DatasetInfo | None:
    try:
        return api.dataset_info(repo)
    except HfHubHTTPError as error:
        if isinstance(error, RepositoryNotFoundError) or _status(error) == 404:
            return None
        raise


def _commit(api: hf.HfApi, folder: Path, repo: str, present: list[str]) -> None:
    if MANIFEST not in present and (others := sorted(set(present) - {CARD, ".gitattributes", "LICENSE"})):
        raise InputError(f"{repo}: holds other files, such as {others[0]}; choose another --repo")
    files = files_in(folder)
    stale = [name for name in present if name.startswith(f"{DATA}/") and name not in files]
    operations: list[hf.CommitOperation] = [hf.CommitOperationDelete(name) for name in stale]
    operations += [hf.CommitOperationAdd(name, folder / name) for name in files]
    api.create_commit(repo, operations, repo_type="dataset", commit_message="Publish with worksample")


def _upload_error(repo: str, error: Exception) -> WorksampleError:
    status = _status(error)
    if status in (401, 403):
        return InputError(f"{repo}: the Hub refused the token ({status}); {_LOG_IN}, with write access to it")
    said = getattr(error, "server_message", None) or " ".join(str(error).split()) or type(error).__name__
    cause = f"HTTP {status}: {said}" if status else said
    return Fault(f"{repo}: the upload failed ({cause:.200}); the same command can be given again")


def _status(error: Exception) -> int | None:
    return error.response.status_code if isinstance(error, HfHubHTTPError) else None
