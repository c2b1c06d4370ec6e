"""Answers each line of JSON, a URL to open or "", with browser-use's own view of the page."""

import asyncio
import json
import sys

from browser_use import BrowserSession


async def main(chrome: str) -> None:
    session = BrowserSession(
        executable_path=chrome, headless=True, enable_default_extensions=False, viewport={"width": 1280, "height": 800}
    )
    await session.start()
    try:
        while line := await asyncio.to_thread(sys.stdin.readline):
            if url := json.loads(line):
                await session.navigate_to(url)
            state = await session.get_browser_state_summary(include_screenshot=False)
            print(json.dumps(state.dom_state.llm_representation()), flush=True)
    finally:
        await session.kill()


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
