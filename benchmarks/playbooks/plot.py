"""The learning curve as a small SVG."""

from collections.abc import Sequence

LEFT, RIGHT, TOP, BOTTOM = 60, 520, 50, 270
LEARNED, PLAIN = "#0b7285", "#868e96"


def learning_curve(shares: Sequence[float], people: int) -> str:
    """`shares[0]` is with no playbook, and `shares[n]` after n nights."""
    xs = [LEFT + (RIGHT - LEFT) * night / (len(shares) - 1) for night in range(len(shares))]
    points = [(x, _y(share)) for x, share in zip(xs, shares, strict=True)]
    title = f"Simulation of {people} people: wanted memos among the first five"
    parts = [f"<title>{title}</title>", '<rect width="620" height="320" fill="white"/>']
    parts += [_text(310, 24, title), _text(290, 310, "Nights, of 20 turns each")]
    for level in (0, 0.25, 0.5, 0.75, 1):
        parts.append(_line([(LEFT, _y(level)), (RIGHT, _y(level))], "#e9ecef"))
        parts.append(_text(LEFT - 32, _y(level) + 4, f"{level:.0%}"))
    parts += [_line([points[0], (RIGHT, points[0][1])], PLAIN), _line(points, LEARNED)]
    parts.append(_text(RIGHT + 48, points[0][1] + 4, "no playbook", PLAIN))
    parts.append(_text(RIGHT + 48, points[-1][1] + 4, "playbook", LEARNED))
    for night, ((x, y), share) in enumerate(zip(points, shares, strict=True)):
        parts.append(f'<circle cx="{x:.0f}" cy="{y:.0f}" r="4" fill="{LEARNED}"/>')
        parts += [_text(x, y - 10, f"{share:.0%}", LEARNED), _text(x, BOTTOM + 18, str(night))]
    opening = (
        '<svg xmlns="http://www.w3.org/2000/svg" width="620" height="320" viewBox="0 0 620 320" '
        'font-family="sans-serif" font-size="13" text-anchor="middle">'
    )
    return "\n".join([opening, *parts, "</svg>\n"])


def _y(share: float) -> float:
    return BOTTOM - (BOTTOM - TOP) * share


def _text(x: float, y: float, text: str, colour: str = "#212529") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" fill="{colour}">{text}</text>'


def _line(points: Sequence[tuple[float, float]], colour: str) -> str:
    path = " ".join(f"{x:.0f},{y:.0f}" for x, y in points)
    return f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="2"/>'
