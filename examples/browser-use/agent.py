"""browser-use as a routebench agent. It needs Python 3.11 or later; on Windows, `bin` is `Scripts`.

    python3 -m venv examples/browser-use/.venv
    examples/browser-use/.venv/bin/pip install -r examples/browser-use/requirements.txt
    npm run bench -- --model openai:gpt-6-luna --route agent \
        --agent "examples/browser-use/.venv/bin/python examples/browser-use/agent.py"

This version of browser-use runs the Python that the model writes, on your machine and as you.
"""

import asyncio
import os
import tempfile

# Set before the import, which reads them: no telemetry and no update check.
os.environ.update(
    ANONYMIZED_TELEMETRY="false",
    BH_TELEMETRY="0",
    BH_UPDATE_CHECK="0",
    BROWSER_USE_NO_UPDATE_CHECK="1",
)

from browser_use import Agent, Browser

# Pydantic AI's name for each protocol. Its clients find the proxy and its key in the environment.
CLIENTS = {"responses": "openai-responses", "messages": "anthropic", "chat": "openai-chat"}


async def main(workspace: str) -> None:
    env = os.environ
    agent = Agent(
        task=env["ROUTEBENCH_GOAL"],
        llm=f"{CLIENTS[env['ROUTEBENCH_API']]}:{env['ROUTEBENCH_MODEL']}",
        browser=Browser(cdp_url=env["ROUTEBENCH_CDP_URL"]),
        extend_system_message="The task's page is already open. If your tab is blank, switch to it. Do the task there.",
        workspace=workspace,
        # routebench's checks are the judge, so a call to grade itself would only add cost.
        judge=False,
    )
    history = await agent.run(max_steps=int(env["ROUTEBENCH_MAX_STEPS"]))
    answer = " ".join((history.final_result() or "").split())
    gave_up = not history.is_done() or history.is_successful() is False
    print(f"FAIL: {answer}" if gave_up else answer)


with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
    asyncio.run(main(folder))
