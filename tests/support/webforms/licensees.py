"""A seeded register of invented licensees, with surnames as skewed as real ones."""

import random
from pathlib import Path
from typing import NamedTuple

SURNAMES = Path(__file__).with_name("surnames.txt").read_text().split()  # commonest first
RARE_SHARE = 0.4
ENDINGS = ["berg", "by", "dale", "ella", "er", "etti", "ford", "ham", "ini", "ley", "man", "ock"]
FIRST_NAMES = """Aisha Amy Andre Barbara Brian Carlos Carol Daniel Denise Elena Eric Fatima Frank
Grace Hassan Helen Ivan James Jennifer John Karen Kevin Linda Luis Maria Mary Michael Nancy Omar
Patricia Priya Robert Rosa Sarah Steven Tanya Thomas Victor Wei William Yolanda Zoe""".split()  # noqa: SIM905
PROFESSIONS = {
    "RN": "Registered Nurse",
    "PE": "Professional Engineer",
    "GC": "General Contractor",
    "PH": "Pharmacist",
    "AR": "Architect",
    "CO": "Cosmetologist",
}
COUNTIES = {
    "Illinois": "Adams Champaign Cook DuPage Kane Lake Madison McLean Peoria Sangamon Will",
    "Indiana": "Allen Elkhart Hamilton Lake Marion Monroe Porter Tippecanoe Vigo",
    "Kentucky": "Boone Campbell Daviess Fayette Hardin Jefferson Kenton Warren",
    "Missouri": "Boone Clay Cole Greene Jackson Jasper Jefferson Platte Taney",
    "Ohio": "Butler Cuyahoga Franklin Hamilton Lorain Lucas Mahoning Stark Summit",
}


class Licensee(NamedTuple):
    """`number` is the key. `issued` and `expires` are shown on the detail page only."""

    number: str
    last_name: str
    first_name: str
    profession: str
    state: str
    county: str
    status: str
    issued: str
    expires: str


def generate_licensees(count):
    """In the order in which the site lists them."""
    rng = random.Random(0)
    zipf = [1 / (rank + 8) for rank in range(len(SURNAMES))]
    places = [(state, county) for state, names in COUNTIES.items() for county in names.split()]
    licensees = []
    for serial in rng.sample(range(100_000, 1_000_000), count):
        if rng.random() < RARE_SHARE:
            surname = rng.choice(SURNAMES)[: rng.randint(3, 5)] + rng.choice(ENDINGS)
        else:
            [surname] = rng.choices(SURNAMES, zipf)
        code, profession = rng.choice(list(PROFESSIONS.items()))
        day = f"{rng.randint(1, 12):02}/{rng.randint(1, 28):02}"
        [status] = rng.choices(["Active", "Expired", "Suspended"], [80, 18, 2])
        expiry = rng.randint(2021, 2024) if status == "Expired" else rng.randint(2027, 2030)
        licensees.append(
            Licensee(
                f"{code}{serial}",
                surname,
                rng.choice(FIRST_NAMES),
                profession,
                *rng.choice(places),
                status,
                issued=f"{day}/{rng.randint(1985, 2020)}",
                expires=f"{day}/{expiry}",
            )
        )
    return sorted(licensees, key=lambda one: (one.last_name.lower(), one.first_name, one.number))
