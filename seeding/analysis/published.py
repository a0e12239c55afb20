"""The results of Kumar et al., from MovieLens's logs of 2013, to set beside a study's own."""

from typing import NamedTuple

INVITED, ANSWERED, FINISHED, APPLICATIONS = 1611, 279, 191, 10_899
EFFICIENCY_BEFORE = 5.607
MONTHS_RECOVERED = 11


class Arm(NamedTuple):
    """A row of its Tables 2 to 4."""

    finished: int
    applications_each: float
    efficiency: float
    gain: float
    mean_gain: float
    median_gain: float


ARMS = {
    "baseline": Arm(42, 65.26, 5.671, 0.064, -0.000240, -0.000356),
    "opportunity-gap": Arm(44, 48.32, 5.676, 0.069, 0.000737, 0.000617),
    "potential": Arm(34, 60.35, 5.645, 0.038, -0.000456, -0.000519),
    "hybrid": Arm(31, 48.35, 5.649, 0.042, 0.000382, 0.000363),
    "personalized": Arm(40, 61.18, 5.624, 0.017, 0.000155, 0.0000968),
}

_TAGS = {
    "baseline": (
        "black and white, christianity, dark, ensemble cast, father-son relationship, franchise, "
        "high school, inspirational, mental illness, mystery, nazis, nudity (topless - notable), "
        "oscar (best cinematography), pixar, police, politics, stupid, tense, thriller, violent"
    ),
    "opportunity-gap": (
        "bollywood, jesus, treasure, noir thriller, stranded, mars, dark hero, cheerleading, "
        "arnold, screwball comedy, christian, neo-noir, entirely dialogue, conspiracy theory, "
        "dragon, dr. seuss, mountain climbing, short-term memory loss, spielberg, marx brothers"
    ),
    "potential": (
        "original, mentor, comedy, storytelling, criterion, loneliness, oscar (best directing), "
        "dramatic, action, relationships, weird, visually appealing, great acting, cult classic, "
        "horror, family, great ending, talky, story, cerebral"
    ),
    "hybrid": (
        "original, melancholic, noir thriller, mentor, masterpiece, supernatural, excellent "
        "script, stylish, splatter, women, musicians, teen movie, suspenseful, brutality, "
        "neo-noir, dancing, great ending, unlikely friendships, detective, screwball comedy"
    ),
    "personalized": (
        "science fiction, super hero, superheroes, wizards, suspenseful, noir thriller, dancing, "
        "fight scenes, brutality, lone hero, modern fantasy, fantasy world, comedy, teen movie, "
        "action, excellent script, fairy tales, supernatural, women, dark hero"
    ),
}
TAGS = {strategy: tags.split(", ") for strategy, tags in _TAGS.items()}  # its Table 1
