"""Runs BrowserGym for the timing in main.ts: each line of stdin is a JSON request, answered on stdout."""

import json
import sys

import browsergym.miniwob  # Registers the tasks.
import gymnasium
import numpy
from playwright.sync_api import BrowserType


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
    return {"goal": goal, "reward": reward, "steps": steps}


browser, base_url = sys.argv[1:]
# BrowserGym has no setting for the browser of its chat window, so every launch is given ours.
launch = BrowserType.launch
BrowserType.launch = lambda self, **options: launch(self, **options, executable_path=browser)

for line in sys.stdin:
    request = json.loads(line)
    reply = page_seeds(request["seeds"]) if "seeds" in request else play(request["episode"], base_url, request["sleeps"])
    print(json.dumps(reply), flush=True)
