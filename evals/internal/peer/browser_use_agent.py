"""Plays one MiniWoB++ episode with browser-use, and prints what it spent as JSON."""

import asyncio
import json
import os
import sys
import time
import urllib.request

from browser_use import Agent, BrowserSession, ChatOpenAI

PATIENCE = 3600  # A model on a CPU takes minutes for a step.
REPLY_TOKENS = 1024  # The limit on webagent's replies too. A small model may otherwise repeat itself for half an hour.


def episode(origin: str) -> dict:
    with urllib.request.urlopen(origin + "/episode") as reply:
        return json.load(reply)


async def main(chrome: str, origin: str, path: str, seed: str, max_steps: str, mode: str) -> None:
    session = BrowserSession(
        executable_path=chrome,
        headless=True,
        enable_default_extensions=False,
        viewport={"width": 1280, "height": 800},
        chromium_sandbox=os.geteuid() != 0,
        # Only loopback goes around this proxy, which does not exist.
        args=["--proxy-server=127.0.0.1:1", "--disable-background-networking"],
    )
    await session.start()
    try:
        await session.navigate_to(origin + path)
        while not (task := episode(origin)["task"]):
            await asyncio.sleep(0.1)
        llm = ChatOpenAI(
            model=os.environ["WEBAGENT_MODEL"],
            base_url=os.environ["OPENAI_BASE_URL"],
            api_key=os.environ.get("OPENAI_API_KEY") or "none",
            # llama.cpp enforces a response format without showing it, and the schema is what describes the actions.
            add_schema_to_system_prompt=True,
            temperature=None,
            frequency_penalty=None,
            seed=int(seed),
            max_completion_tokens=REPLY_TOKENS,
            timeout=PATIENCE,
        )
        agent = Agent(
            task, llm, browser_session=session, flash_mode=mode == "flash", use_vision=False, use_judge=False,
            directly_open_url=False, llm_timeout=PATIENCE, step_timeout=PATIENCE,
        )

        async def stop_when_over(running: Agent) -> None:
            if episode(origin)["done"]:
                running.stop()

        began = time.monotonic()
        history = await agent.run(max_steps=int(max_steps), on_step_end=stop_when_over)
        print(json.dumps({
            "steps": history.number_of_steps(),
            "claimed": bool(history.is_successful()),
            "seconds": round(time.monotonic() - began, 1),
            "usage": {"input_tokens": history.usage.total_prompt_tokens, "output_tokens": history.usage.total_completion_tokens},
            "actions": [json.dumps(action, default=str)[:120] for action in history.model_actions()],
            "errors": [error[:200] for error in history.errors() if error],
        }))
    finally:
        await session.kill()


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
