"""Made this folder, given the binary of release 1: `python3 make.py OSTEND`. See README.md."""

import json
import os
import random
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

OSTEND = os.path.abspath(sys.argv[1])
HERE = Path(__file__).resolve().parent
GOLDEN_MODEL = HERE / "../../../ostend-library/tests/golden/model-v1"
KINDS, COATS, SIZES = ["cat", "dog", "fox"], ["tan", "grey", "pied"], ["small", "medium", "large"]


def run(line, cache=".cache"):
    done = subprocess.run(
        [OSTEND, *shlex.split(line)], env=os.environ | {"OSTEND_CACHE_DIR": cache}, capture_output=True, text=True
    )
    if done.returncode:
        sys.exit(f"{line}\n{done.stderr}")
    return done.stdout


def printed(line):
    text = run(line)
    try:
        return [json.loads(text)]
    except json.JSONDecodeError:
        return [json.loads(each) for each in text.splitlines()]


def write(path, lines):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text("".join(json.dumps(line, ensure_ascii=False, separators=(",", ":")) + "\n" for line in lines))


# Made-up scenes.


def pet(rng):
    named = {"kind": rng.choice(KINDS), "coat": rng.choice(COATS), "size": rng.choice(SIZES)}
    return named | {"weight": rng.randrange(2, 20) / 2, "asleep": rng.random() < 0.4}


def plain_pet(rng):
    return {"kind": rng.choice(KINDS), "coat": rng.choice(COATS)}


def solid(rng):
    choices = {"color": ["red", "blue"], "shape": ["cube", "cone"], "finish": ["matte", "shiny"]}
    return {name: rng.choice(values) for name, values in choices.items()}


def numbers(rng):
    return {"kind": rng.choice(["scene", "prop"])} | {name: rng.randrange(10) for name in ("aspect", "score", "iou")}


def names(rng):
    choices = {"aspect": ["north", "south", "scene"], "score": ["low", "high", "iou"], "iou": ["paid", "owed", "score"]}
    return {name: rng.choice(values) for name, values in choices.items()}


def scenes(seed, attributes, scored=False):
    rng = random.Random(seed)

    def thing():
        x, y = rng.randrange(140), rng.randrange(90)
        return {"box": [x, y, x + rng.randrange(10, 60), y + rng.randrange(10, 60)], "attributes": attributes(rng)}

    for at in range(5000):
        scene = {"id": f"s{seed}-{at}", "width": 200, "height": 150}
        scene["objects"] = [thing() for _ in range(rng.randint(2, 4))]
        if attributes is pet:
            scene["order"] = {"size": SIZES}
        if scored:
            sure = [each | {"score": rng.randrange(70, 100) / 100} for each in scene["objects"]]
            scene["objects"] = sure + [thing() | {"score": rng.randrange(5, 40) / 100} for _ in range(3)]
        yield scene


def sample(source, label, each, classes=(True, False)):
    listed = [scene | {"label": label(scene)} for scene in source]
    return [scene for wanted in classes for scene in [it for it in listed if it["label"] == wanted][:each]]


def some(**wanted):
    def holds(scene):
        believed = [each["attributes"] for each in scene["objects"] if each.get("score", 1) > 0.5]
        return any(wanted.items() <= each.items() for each in believed)

    return holds


def both(first, second):
    return lambda scene: first(scene) and second(scene)


def first_is(kind):
    return lambda scene: scene["objects"][0]["attributes"]["kind"] == kind


def home(scene):
    return "kennel" if some(kind="dog")(scene) else "den" if some(kind="fox")(scene) else "basket"


def make_inputs():
    tan_dog = some(kind="dog", coat="tan")
    write("inputs/few.jsonl", sample(scenes(1, pet), tan_dog, 4))
    write("inputs/pets.jsonl", sample(scenes(2, pet), tan_dog, 8))
    noisy = sample(scenes(3, plain_pet), some(kind="fox"), 16)
    write("inputs/noisy.jsonl", [*noisy, noisy[0] | {"id": "twin", "label": False}])
    write("inputs/homes.jsonl", sample(scenes(4, pet), home, 5, ["basket", "den", "kennel"]))
    write("inputs/detected.jsonl", sample(scenes(5, plain_pet, scored=True), some(kind="dog"), 10))
    write("inputs/plain.jsonl", sample(scenes(6, plain_pet), tan_dog, 8))
    write("inputs/first.jsonl", sample(scenes(7, plain_pet), first_is("dog"), 4))
    write("inputs/solids.jsonl", sample(scenes(10, solid), some(color="red"), 4))
    write("inputs/numbers.jsonl", sample(scenes(8, numbers), some(kind="scene", aspect=9), 6))
    write("inputs/names.jsonl", sample(scenes(9, names), some(aspect="scene", score="high"), 6))
    plain = [{"name": "kind", "values": KINDS}, {"name": "coat", "values": COATS}]
    write("inputs/plain-schema.json", [{"width": 200, "height": 150, "attributes": plain}])
    numeric = [{"name": name, "kind": "numeric"} for name in ("aspect", "score", "iou")]
    write("inputs/numbers-schema.json", [{"attributes": [{"name": "kind", "values": ["scene", "prop"]}, *numeric]}])
    for seed, (name, value) in enumerate([("kind", "dog"), ("kind", "fox"), ("coat", "tan"), ("coat", "grey")], 20):
        concept = both(some(kind="cat", coat="pied"), some(**{name: value}))
        write(f"inputs/suite/support/{value}.jsonl", sample(scenes(seed, plain_pet), concept, 12))
    for seed, kind in enumerate(KINDS, 30):
        write(f"inputs/suite/support/first-{kind}.jsonl", sample(scenes(seed, plain_pet), first_is(kind), 6))
    write("inputs/task/support/a.jsonl", sample(scenes(40, plain_pet), tan_dog, 5))
    write("inputs/task/query/a.jsonl", sample(scenes(41, plain_pet), tan_dog, 3))
    rows = [("A+0", "A+90", "yyy"), ("A+0", "B+0", "nny"), ("AB0+0", "AB1+0", "yny"), ("AB0+0", "BB0+0", "nnn")]
    lines = [f"p{at},0 4,{a},{b},{'yes' if it == 'y' else 'no'}\n" for a, b, said in rows for at, it in enumerate(said)]
    Path("inputs/people.csv").write_text("participant,primitives,examples,test,response\n" + "".join(lines))
    run("generate relkp-scenes --count 8 --objects 2,3 --width 96 --seed 1 --out drawings")
    drawn = [json.loads(line) for line in Path("drawings/scenes.jsonl").read_text().splitlines()]
    rows = [f"{scene['id']},{some(color='red')(scene)}\n" for scene in drawn]
    Path("drawings/labels.csv").write_text("image,label\n" + "".join(rows))
    run("generate relkp --tasks 0,1 --support 3,3 --query 3,3 --out generated")


# What is recorded. A group is a list of steps, which run in order in a copy of this folder.


def values(line):
    return {"run": line, "values": printed(line)}


def paths(value, path):
    yield path
    for key, inner in value.items() if isinstance(value, dict) else ():
        yield from paths(inner, f"{path}.{key}")
    for inner in value if isinstance(value, list) else ():
        yield from paths(inner, path)


def fields(line, without=()):
    """`without` names the lists and objects whose contents depend on the rule that is found."""
    found = {path for value in printed(line) for path in paths(value, "") if path}
    return {"run": line, "fields": sorted(path for path in found if not any(f".{it}." in path for it in without))}


def succeeds(line):
    run(line)
    return {"run": line}


def labels(line):
    return {"run": line, "values": [{"label": each["label"]} for each in printed(line)]}


def explained(name):
    """To save room, rivals past the sixth are recorded by their probabilities alone."""
    step = values(f"explain rules/{name}.json --json")
    for concept in step["values"][0]["concepts"]:
        concept["rivals"][6:] = [{"probability": rival["probability"]} for rival in concept["rivals"][6:]]
    return step


def library(name):
    """Of the weights, those that the model stores: the rest are the learner's defaults."""
    step, model = (
        values(f"library show models/{name} --json"),
        json.loads(Path(f"models/{name}/model.json").read_text()),
    )
    shown = step["values"][0]
    shown["weights"] = [each for each in shown["weights"] if each["fixed"] or each["name"] in model["weights"]]
    return step


PIX2CODE = "--vocabulary pix2code --schema inputs/plain-schema.json"
PLAIN, PETS, NUMBERS, NAMES = (f"inputs/{name}.jsonl" for name in ("plain", "pets", "numbers", "names"))
DEFINE = "--define 'dingo(x) = kind(x) = dog and coat(x) = tan'"
TYPED = {
    "untyped": "heavy(x) = weight(x) >= 6.5; some x: heavy(x) and asleep(x) != true and some other y: left_of(y, x)",
    "counts": "count(x: coat(x) = tan) > count(x: kind(x) = fox) or line(x: true, 0.05) >= 3",
    "pairs": "pairs(x, y: kind(x) = kind(y); x, y: above(x, y) and coat(x) != coat(y))",
    "boxes": "some x, other y: overlaps(x, y) and larger(x, y) or inside(x, y) or distance(x, y) < 0.1",
    "measures": "every x: column(x) < 3 or row(x) > 4 -> width(x) > height(x) or area(x) < 0.03",
    "parameters": "many(attribute a, value v, number n) = count(x: a(x) = v) >= n; many(kind, dog, 2)",
}
# Each is typed with no schema, and with that of its scenes.
WORDS = {
    "aspect-number": ("some x: aspect(x) > 7", NUMBERS),
    "score-number": ("every x: score(x) >= 2", NUMBERS),
    "iou-number": ("some x, other y: iou(x) = iou(y) or aspect(x) = score(y)", NUMBERS),
    "scene-value": ("count(x: kind(x) = scene) = 2", NUMBERS),
    "aspect-name": ("some x: aspect(x) = scene and score(x) != low", NAMES),
    "score-name": ("no x: score(x) = iou", NAMES),
    "iou-name": ("some x: iou(x) = score and some other y: aspect(x) = aspect(y)", NAMES),
    "definitions": (
        "aspect(x) = coat(x) = tan; score(x) = kind(x) = dog; iou(x, y) = left_of(x, y); "
        "some x: aspect(x) and score(x) and some y: iou(x, y)",
        PLAIN,
    ),
    "parameters": (
        "has(attribute score, value scene, number iou) = count(x: score(x) = scene) >= iou; has(kind, dog, 2)",
        PLAIN,
    ),
}
WORD_DEFINES = "--define 'score(x) = kind(x) = dog and coat(x) = tan' --define 'iou(x, y) = overlaps(x, y)'"
# The command that writes each rule file, and the scenes on which it is asked.
RULES = {
    "rivals": ("learn inputs/few.jsonl", PETS),
    "noisy": ("learn inputs/noisy.jsonl", PLAIN),
    "classes": ("learn inputs/homes.jsonl --budget 1e5", PETS),
    "defined": (f"learn {PETS} {DEFINE} --budget 1e6", "inputs/few.jsonl"),
    "detector": ("learn inputs/detected.jsonl", "inputs/detected.jsonl"),
    "threshold": ("learn inputs/detected.jsonl --score-threshold 0.3 --budget 1e6", "inputs/detected.jsonl"),
    "shapes": ("learn drawings/labels.csv --extractor shapes --budget 1e6", "scenes/drawings.jsonl"),
    "pix2code": (f"learn inputs/first.jsonl {PIX2CODE} --budget 2e6", PLAIN),
    "pix2code-failing": (f"rule '(lambda (eq? (index 4 (index 2 $0)) 1))' {PIX2CODE}", PLAIN),
    "relational-model": ("learn inputs/suite/support/fox.jsonl --model models/relational --budget 1e6", PLAIN),
    "pix2code-model": ("learn inputs/first.jsonl --model models/pix2code --budget 2e5", PLAIN),
    "task-file": ("learn generated/test/support/{task} --budget 1e5", "generated/test/query/{task}"),
    "ordered": (f"rule 'some x: size(x) > small and every other y: size(y) < size(x)' --annotations {PETS}", PETS),
} | {name: (f"rule '{text}'", PETS) for name, text in TYPED.items()}
WORD_RULES = {
    f"word-{name}{ending}": (f"rule '{text}'{flags}", scenes)
    for name, (text, scenes) in WORDS.items()
    for ending, flags in [("", ""), ("-schema", f" --annotations {scenes}")]
} | {
    "word-numbers-learnt": (f"learn {NUMBERS}", NUMBERS),
    "word-names-learnt": (f"learn {NAMES}", NAMES),
    "word-defined-learnt": (f"learn {PLAIN} {WORD_DEFINES} --budget 1e6", PLAIN),
    "word-short": (f"rule 'some x: scene(x) and aspect(x) > 7' --annotations {NUMBERS}", NUMBERS),
    "word-pix2code": (
        "rule '(λ (s) (exists (λ (o) (and (eq? (index kind o) scene) (gt? (index aspect o) (index score o)))) s))' "
        "--vocabulary pix2code --schema inputs/numbers-schema.json",
        NUMBERS,
    ),
}


def make_stored():
    train = "train inputs/suite --rounds 1 --negatives near --out models"
    run(f"{train}/relational --budget 1e7 --no-network {DEFINE}")
    run(f"{train}/pix2code {PIX2CODE} --budget 2e6")
    run(f"{train}/revised --budget 1e5 --no-network {WORD_DEFINES}")
    run("library add models/revised 'aspect(x) = coat(x) = pied' --weight -0.5")
    run("library weight models/revised iou -2")
    run("library remove models/revised fox")
    run(f"{train}/pix2code-revised {PIX2CODE} --budget 2e4 --no-network")
    run("library add models/pix2code-revised 'has = (λ (s v) (exists (λ (o) (eq? (index kind o) v)) s))' --weight 3")

    run("generate relkp-scenes --count 200 --objects 2,3 --width 96 --seed 2 --out .lessons")
    attributes = "--attribute color --attribute shape"
    run(f"extractor train .lessons/scenes.jsonl --size 64 --epochs 12 {attributes} --out extractor")
    os.remove("extractor/checkpoint.bin")
    os.mkdir("rules")
    run("rule 'some x: color(x) = red' --extractor extractor --out rules/extractor.json")
    # It names the extractor by an absolute path. This is the only edit to anything that the binary wrote.
    rule = Path("rules/extractor.json")
    rule.write_text(rule.read_text().replace(os.path.abspath("extractor"), "extractor"))
    run("extract drawings/images --extractor extractor", cache="cache")

    for name, (line, _) in (RULES | WORD_RULES).items():
        run(f"{line} --out rules/{name}.json".replace("{task}", task()))
    os.mkdir("scenes")
    for name, source in [("pets", PETS), ("homes", "inputs/homes.jsonl"), ("detected", "inputs/detected.jsonl")]:
        Path(f"scenes/{name}.jsonl").write_text(run(f"extract {source} --json"))
    Path("scenes/drawings.jsonl").write_text(run("extract drawings/images --extractor shapes --json"))
    os.mkdir("alien")
    for model, free in [("paper", "alpha,beta,tl"), ("mixture", "alpha,similarity"), ("string-gcm", "alpha")]:
        run(f"alien fit inputs/people.csv --model {model} --free {free} --out alien/{model}.json")


def task():
    return os.listdir("generated/test/support")[0]


def rules(listed):
    for name, (_, scenes) in listed.items():
        yield explained(name)
        yield values(f"classify rules/{name}.json {scenes} --json --why".replace("{task}", task()))


def plain_rules():
    yield from rules(RULES)
    # A built-in extractor may improve, so its finer answers are not recorded.
    yield labels("classify rules/shapes.json drawings/images --json")


def typed_again():
    for line, scenes in (RULES | WORD_RULES).values():
        if line.startswith("rule"):
            yield succeeds(f"{line} --out new.json")
            yield labels(f"classify new.json {scenes} --json")
    yield succeeds(f"learn {PLAIN} {WORD_DEFINES} --define 'aspect(x) = coat(x) = pied' --budget 1e5 --out new.json")
    yield succeeds(f"learn {NUMBERS} --forbid aspect --forbid score --forbid iou --forbid scene --out new.json")


def models():
    for name in ["relational", "revised", "pix2code", "pix2code-revised"]:
        yield library(name)
        yield succeeds(f"learn inputs/first.jsonl --model models/{name} --budget 2e5 --out new.json")
        yield fields(f"classify new.json {PLAIN} --json")
    shutil.copytree(GOLDEN_MODEL, "models/golden")
    yield library("golden")
    yield succeeds("learn inputs/solids.jsonl --model models/golden --budget 2e5 --out new.json")
    for name in ["revised", "revised", "revised", "pix2code-revised", "golden"]:
        yield succeeds(f"library undo models/{name}")
        yield library(name)
    yield succeeds("library add models/golden 'warm(x) = color(x) = red'")
    yield succeeds("library remove models/pix2code car")
    yield succeeds("train inputs/suite --out models/revised --resume --budget 1e5 --no-network")


def scene_files():
    for name in ["scenes/" + name for name in sorted(os.listdir("scenes"))] + ["drawings/scenes.jsonl"]:
        yield values(f"extract {name} --json")
    yield values("classify rules/ordered.json scenes/pets.jsonl --json")
    yield values(f"extract generated/test/query/{task()} --json")


def extractor():
    yield values("extract drawings/images --extractor extractor --json")
    yield values("classify rules/extractor.json drawings/images --json --why")


def alien():
    for name in sorted(os.listdir("alien")):
        yield values(f"alien models alien/{name} --json")
        figures = "--primitives 0,4 --examples AB0+0 AB1+90 --tests AB1+0 AA0+0 A+0"
        yield values(f"alien predict --model alien/{name} {figures} --json")


def field_names():
    by_rule = ["separating", "misses", "suspects", "indistinguishable", "doubts"]
    yield fields("learn inputs/few.jsonl --out new.json --json", by_rule)
    yield fields("learn inputs/homes.jsonl --out new.json --json", [*by_rule, "rivals"])
    yield fields("rule 'some x: kind(x) = dog' --out new.json --json")
    yield fields(f"suggest rules/rivals.json {PETS} --json")
    yield fields("suggest rules/classes.json inputs/noisy.jsonl --json")
    yield fields("evaluate inputs/task --json")
    yield fields("train inputs/suite --out new --rounds 1 --budget 1e5 --no-network --json")
    yield fields("library remove new coat --json")
    yield fields("generate relkp --tasks 0,1 --out set --json")
    yield fields("extractor evaluate shapes drawings/scenes.jsonl --json")
    yield fields("extractor train drawings/scenes.jsonl --size 32 --epochs 1 --out trained --json")
    yield fields("alien count --primitives 0,4 --json")
    yield fields("alien predict --primitives 0,4 --examples A+0 --tests B+0 --json-full")
    yield fields("alien fit inputs/people.csv --free alpha --json")
    yield fields("alien compare inputs/people.csv --json")
    yield fields("cache --json")


def usage(*command):
    """One fact a line, as `facts` in `released.rs` reads them from the help."""
    name, section = " ".join(["ostend", *command]), None
    yield name
    position = 0
    for entry in re.split(r"\n(?! {7})", run(" ".join([*command, "-h"]))):
        if not entry.startswith(" "):
            section = entry
            continue
        head, _, about = entry.strip().replace("\n", "  ").partition("  ")
        if section == "Commands:":
            yield from usage(*command, head) if head != "help" else ()
            continue
        if section == "Arguments:":
            position += 1
            subject = f"{name} argument {position}"
            yield from [subject] + [f"{subject} may be left out"] * head.startswith("[")
        elif head.startswith("-"):
            subject = f"{name} {re.search(r'--[a-z0-9-]+', head)[0]}"
            yield from [f"{subject} is also {head[:2]}"] * (head[1] != "-")
            yield from [f"{subject} takes a value"] * ("<" in head)
            yield from [f"{subject} stands alone"] * ("<" not in head or "[" in head)
        else:
            continue
        yield from [f"{subject} takes several"] * ("..." in head)
        for choices in re.findall(r"\[possible values: (.*?)\]", " ".join(about.split())):
            yield from (f"{subject} may be {choice}" for choice in choices.split(", "))


GROUPS = {
    "rules": plain_rules,
    "words": lambda: rules(WORD_RULES),
    "typed": typed_again,
    "models": models,
    "scenes": scene_files,
    "extractor": extractor,
    "alien": alien,
    "fields": field_names,
}

with tempfile.TemporaryDirectory() as scratch:
    made = Path(scratch, "made")
    made.mkdir()
    os.chdir(made)
    make_inputs()
    make_stored()
    Path("commands.txt").write_text("".join(f"{fact}\n" for fact in usage()))
    for hidden in list(made.glob(".*")):
        shutil.rmtree(hidden)
    for group, steps in GROUPS.items():
        os.chdir(shutil.copytree(made, Path(scratch, group)))
        write(HERE / f"answers/{group}.jsonl", steps())
    shutil.copytree(made, HERE, dirs_exist_ok=True)
    os.chdir(HERE)
