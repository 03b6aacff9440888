# Figures and tables. A study declares each in a rule of its own, whose docstring is the caption.

from collections import namedtuple

Declaration = namedtuple("Declaration", "call source caption params")
DECLARED = {"figure": {}, "table": {}}
SWEEPABLE = {}


def figure(name, call, source, caption=None, **params):
    """An input: the figure that `call(out, name, source, look, **params)` draws."""
    DECLARED["figure"][name] = Declaration(call, source, caption, params)
    return entry("figure", name=name)


def table(name, source, call="rhograph.reporting.tables:plain", caption=None, **params):
    """An input: the file NAME.csv of the result `source`, set in each format."""
    DECLARED["table"][name] = Declaration(call, source, caption, params)
    return entry("table", name=name)


def sweepable(study, table, **measure):
    """Let a study be swept. `measure` names the columns of its table that a sweep shows."""
    SWEEPABLE[study] = {"table": table, **measure}


def _declared(kind, field):
    return lambda wildcards: getattr(DECLARED[kind][wildcards.name], field)


def _declared_params(kind):
    def as_param(wildcards):
        params = DECLARED[kind][wildcards.name].params
        return {key: value_of(given, wildcards) for key, given in params.items()}

    return as_param


def _caption(kind):
    def as_param(wildcards):
        own_rule = f"{kind}_{wildcards.name}"
        described = SESSION.engine.docstring(own_rule) if SESSION.engine.has_rule(own_rule) else ""
        return DECLARED[kind][wildcards.name].caption or described

    return as_param


def _in_report(kind, folder, formats):
    def study(wildcards):
        own_rule = f"{kind}_{wildcards.name}"
        return SESSION.engine.study(own_rule) if SESSION.engine.has_rule(own_rule) else "other"

    caption = "../report/caption.rst"
    labels = {kind: "{name}.{format}"}
    # Without the lookbehind, NAME.tabular.tex would list NAME.tex a second time.
    pattern = r"{name,.+(?<!\.tabular)}.{format," + formats + "}"
    return report(folder, caption, study, f"{kind}s", labels, [pattern])


def _look(wildcards):
    """The section `figures`, with the text of the style file in place of its name."""
    style = configured(wildcards).figures.style
    with stopping():
        text = style.expanduser().read_text("utf-8-sig") if style else None
    return setting("figures")(wildcards) | {"style": text}


rule figure:
    """Draw one figure from a stored result."""
    input:
        source=_declared("figure", "source"),
    output:
        _in_report("figure", stored("figure/{name}"), "png|svg|pdf"),
    log:
        logged("figure/{name}"),
    group:
        "figure"
    resources:
        **needs(),
    params:
        call=_declared("figure", "call"),
        name="{name}",
        look=_look,
        settings=_declared_params("figure"),
        report_caption=_caption("figure"),
    shell:
        RUN


rule table:
    """Set one table as CSV, Markdown, HTML and LaTeX."""
    input:
        source=_declared("table", "source"),
    output:
        _in_report("table", stored("table/{name}"), "html|csv|md|tex"),
    log:
        logged("table/{name}"),
    group:
        "table"
    resources:
        **needs(),
    params:
        call=_declared("table", "call"),
        name="{name}",
        caption=_caption("table"),
        settings=_declared_params("table"),
        report_caption=_caption("table"),
    shell:
        RUN
