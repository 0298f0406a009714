"""What `mechatron fight` prints."""

from dataclasses import asdict

from mechatron.forecast import Estimate, Forecast
from mechatron.forecast.estimates import CONFIDENCE
from mechatron.forecast.results import Toll
from workbook.figures import give_or_take, interval, percent, sentence

_COLUMN = 16
_NAME = 32
_NO_FIGHT = "So there is no fight to play out."


def fight_json(forecast: Forecast) -> dict[str, object]:
    return {
        "fights": forecast.fights,
        "wins": [wins.value for wins in forecast.wins],
        "draws": forecast.draws.value,
        "verdict": forecast.verdict,
        "sharp": forecast.is_sharp,
        "foregone": forecast.is_foregone,
        "beyond_harm": forecast.beyond_harm,
        "seed": forecast.seed,
        "intervals": {
            "confidence": CONFIDENCE,
            "wins": [[wins.low, wins.high] for wins in forecast.wins],
            "draws": [forecast.draws.low, forecast.draws.high],
        },
        "turns": asdict(forecast.turns),
        "sides": list(map(asdict, forecast.sides)),
        "combatants": list(map(asdict, forecast.combatants)),
        "engine": forecast.engine,
        "gaps": forecast.gaps,
        "unused": forecast.unused,
    }


def fight_text(forecast: Forecast) -> str:
    names = [sentence(name)[: _NAME - 2] for name in forecast.encounter.names]
    if forecast.is_foregone:
        return "\n".join([f"{forecast.verdict}.", "", _NO_FIGHT, *_unused(forecast)])
    lines = [f"{forecast.verdict}.", *(f"{why}." for why in forecast.hopeless), ""]
    for name, share in zip([*names, "Draw"], [*forecast.wins, forecast.draws], strict=True):
        lines.append(f"{name:<{_NAME}}{percent(share.value, 1):>7}  ({interval(share)})")
    turns = f"{forecast.turns.value:.1f} {give_or_take(forecast.turns)}"
    lines += ["", f"It takes {turns} turns, and 9 in 10 fights are over by turn {forecast.over_by(0.9)}.", ""]
    lines.append(_row("", "Broken", "Deactivated", "EP", "Damage", "Repairs, EP"))
    for whole in forecast.sides:
        lines.append(_row(names[whole.side], _mean(whole.out), _mean(whole.deactivated), *_costs(whole)))
        for toll in (toll for toll in forecast.combatants if toll.side == whole.side):
            lines.append(_row(f"  {toll.name}", _chance(toll.out), _chance(toll.deactivated), *_costs(toll)))
    lines += [
        "",
        "Broken counts a robot whose Stability is broken, a broken creature and anyone else who cannot fight.",
    ]
    lines += [f"{forecast.fights:,} fights, seed {forecast.seed}. Ranges are {CONFIDENCE:.0%} intervals."]
    if forecast.gaps:
        lines.append(f"Played by the full rules, since the fast engine does not model {', '.join(forecast.gaps)}.")
    return "\n".join([*lines, *_unused(forecast)])


def _unused(forecast: Forecast) -> list[str]:
    return ["Never used by the tactics:", *(f"  {line}" for line in forecast.unused)] if forecast.unused else []


def _row(name: str, *cells: str) -> str:
    return f"{name[: _NAME - 2]:<{_NAME - 2}}" + "".join(f"{cell:>{_COLUMN}}" for cell in cells)


def _costs(toll: Toll) -> list[str]:
    return ["GM’s pool" if toll.npc else _mean(toll.energy), _mean(toll.damage), _mean(toll.repairs)]


def _mean(mean: Estimate) -> str:
    return f"{mean.value:.1f} {give_or_take(mean)}"


def _chance(chance: Estimate) -> str:
    return f"{percent(chance.value, 1)} ±{chance.margin * 100:.1f}"
