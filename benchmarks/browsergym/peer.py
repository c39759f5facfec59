"""Runs BrowserGym for the timing in main.ts: a JSON request on stdin, and the reply on stdout."""

import json
import sys
import time

import numpy


def page_seeds(seeds):
    """What BrowserGym gives Math.seedrandom for each of its own seeds."""
    return [int(numpy.random.RandomState(seed).randint(0, 1000000)) for seed in seeds]


def action_for(move, observation):
    fits = [
        node["browsergym_id"]
        for node in observation["axtree_object"]["nodes"]
        if "browsergym_id" in node
        and node["role"]["value"] == move["role"]
        and move.get("name") in (None, node.get("name", {}).get("value", "").strip())
    ]
    bid = fits[move.get("index", 0)]
    return f"fill({bid!r}, {move['text']!r})" if "text" in move else f"click({bid!r})"


def play(episode, base_url, sleeps):
    import gymnasium

    start = time.perf_counter()
    env = gymnasium.make(
        f"browsergym/miniwob.{episode['task']}",
        task_kwargs={"base_url": base_url},
        **({} if sleeps else {"pre_observation_delay": 0, "slow_mo": 0}),
    )
    try:
        observation, _ = env.reset(seed=episode["seed"])
        goal, reward, steps = observation["goal"], None, 0
        for move in episode["moves"]:
            observation, _, done, _, info = env.step(action_for(move, observation))
            steps += 1
            if done:
                reward = info["task_info"]["RAW_REWARD_GLOBAL"]
                break
    finally:
        env.close()
    return {"goal": goal, "reward": reward, "steps": steps, "seconds": time.perf_counter() - start}


def play_all(request):
    import browsergym.miniwob  # Registers the tasks.
    from playwright.sync_api import BrowserType

    # BrowserGym has no setting for the browser of its chat window, so every launch is given ours.
    launch = BrowserType.launch
    BrowserType.launch = lambda self, **options: launch(self, **options, executable_path=request["browser"])
    return [play(episode, request["baseUrl"], request["sleeps"]) for episode in request["episodes"]]


request = json.load(sys.stdin)
json.dump(page_seeds(request["seeds"]) if "seeds" in request else play_all(request), sys.stdout)
