"""browser-use as a routebench agent. It needs Python 3.11 or later; on Windows, `bin` is `Scripts`.

    python3 -m venv examples/browser-use/.venv
    examples/browser-use/.venv/bin/pip install -r examples/browser-use/requirements.txt
    npm run bench -- --model openai:gpt-6-luna --route agent \
        --agent "examples/browser-use/.venv/bin/python examples/browser-use/agent.py"
"""

import asyncio
import os

# Set before the import, which reads them: no telemetry, cloud sync, update check or downloads.
os.environ.update(
    ANONYMIZED_TELEMETRY="false",
    BROWSER_USE_CLOUD_SYNC="false",
    BROWSER_USE_VERSION_CHECK="false",
    BROWSER_USE_CALCULATE_COST="false",
    BROWSER_USE_DISABLE_EXTENSIONS="true",
)

from browser_use import Agent, Browser, ChatOpenAI, Tools


async def main() -> None:
    env = os.environ
    agent = Agent(
        task=env["ROUTEBENCH_GOAL"],
        llm=ChatOpenAI(
            model=env["ROUTEBENCH_MODEL"],
            base_url=env["OPENAI_BASE_URL"],
            api_key=env["OPENAI_API_KEY"],
            # This version would send both to any model that it does not know, and current reasoning models reject them.
            temperature=None,
            frequency_penalty=None,
        ),
        # Without these two it would enlarge the window, and see more than the routes do.
        browser=Browser(cdp_url=env["ROUTEBENCH_CDP_URL"], headless=False, no_viewport=True),
        # The task's page is already open, and the task is to be done there.
        directly_open_url=False,
        tools=Tools(exclude_actions=["search"]),
        # routebench's checks are the judge, so a call to grade itself would only add cost.
        use_judge=False,
    )
    history = await agent.run(max_steps=int(env["ROUTEBENCH_MAX_STEPS"]))
    answer = " ".join((history.final_result() or "").split())
    print(answer if history.is_successful() else f"FAIL: {answer}")


asyncio.run(main())
