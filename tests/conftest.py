"""Tests talk to loopback only, and the libraries' own call-outs are off."""

import os

os.environ.update(
    LITELLM_LOCAL_MODEL_COST_MAP="True",
    LITELLM_OFFLINE_MODE="true",
    HF_UPDATE_DOWNLOAD_COUNTS="0",
    HF_HUB_DISABLE_TELEMETRY="1",
    LANGSMITH_TRACING="false",
)
