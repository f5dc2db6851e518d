"""Made-up conversation for load: small talk, and now and then a fact."""

import random

CITIES = ["Lviv", "Porto", "Osaka", "Leeds", "Quito", "Accra", "Turin", "Perth"]
HOBBIES = ["chess", "gardening", "swimming", "baking", "painting", "cycling"]
THINGS = ["weather", "match", "traffic", "concert", "market", "film", "garden", "news"]
DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday"]


def small_talk(rng: random.Random) -> str:
    thing, city, day = rng.choice(THINGS), rng.choice(CITIES), rng.choice(DAYS)
    return f"Did you hear anything about the {thing} in {city} on {day}?"


def fact(rng: random.Random) -> str:
    city, hobby = rng.choice(CITIES), rng.choice(HOBBIES)
    return rng.choice([f"My sister lives in {city}.", f"I love {hobby}.", f"I work in {city}."])


def remark(rng: random.Random) -> str:
    return fact(rng) if rng.random() < 0.2 else small_talk(rng)
