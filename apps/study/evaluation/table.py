"""A report as text for a terminal."""

from apps.study.evaluation.metrics import NO_VERDICT, Passes, Report


def as_text(report: Report) -> str:
    own, base = report.measured, report.majority_baseline
    causes = ", ".join(f"{cause} {count}" for cause, count in report.fallback_causes.items())
    cost = "unknown (no price)" if report.cost_usd is None else f"${report.cost_usd:.6f}"
    lines = [
        f"{report.rows} {report.data}; model: {report.model or 'none (rules alone)'}",
        "",
        _line("", report.judge, f"majority baseline ({report.majority_label})"),
        _line("Accuracy", _share(own.accuracy), _share(base.accuracy)),
        _line("Macro-F1", f"{own.macro_f1:.3f}", f"{base.macro_f1:.3f}"),
        _line("Wrong answers passed", _share(own.wrong_pass_rate), _share(base.wrong_pass_rate)),
        "",
        *_by_label("Passed, by label", report.passed_by_label),
        *_by_label("Passed as unaided, by label", report.unaided_by_label),
        _line("Decided by rules", report.decided_by_rules),
        _line("Decided by the model", report.decided_by_model),
        _line("Fallbacks", report.fallbacks, causes and f"counted as misses: {causes}"),
        *([_line("Forbidden verdicts", n)] if (n := report.forbidden_verdicts) else []),
        _line("Cost", f"{cost} (at an estimated price)" if report.price_estimated else cost),
        "",
        _line("Label \\ verdict", *report.confusion, NO_VERDICT),
        *(_line(label, *counts.values()) for label, counts in report.confusion.items()),
    ]
    return "\n".join(lines)


def _by_label(title: str, counts: dict[str, Passes] | None) -> list[str]:
    return [title, *map(_passes, counts, counts.values()), ""] if counts else []


def _passes(label: str, passes: Passes) -> str:
    share = passes.passed / passes.rows if passes.rows else None
    return _line(f"  {label}", _share(share), f"{passes.passed} of {passes.rows}")


def _line(title: str, *cells: object) -> str:
    return f"{title:<22}{''.join(f'{cell!s:<12}' for cell in cells)}".rstrip()


def _share(value: float | None) -> str:
    return "n/a" if value is None else f"{value:.1%}"
