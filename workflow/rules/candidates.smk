# The comparison behind the defaults of `rhograph classify`. It is not part of `all`.


from typing import get_args

from rhograph.classify.names import Candidate


rule train_candidates:
    """Train each model of `classify` on one draw of the training nodes."""
    input:
        dataset=stored_dataset,
    output:
        stored("train_candidates/{dataset}-seed{seed}"),
    log:
        logged("train_candidates/{dataset}-seed{seed}"),
    group:
        "train_candidates"
    resources:
        **needs(minutes=6),
    params:
        call="rhograph.studies.candidates.train:train",
        seed=number("seed"),
        device=chosen_device,
    shell:
        RUN


rule summarize_candidates:
    """Average the validation accuracies over the draws."""
    input:
        runs=entries("train_candidates", dataset=each_dataset, seed=counted("candidates.repeats")),
    output:
        stored("summarize_candidates/all"),
    log:
        logged("summarize_candidates/all"),
    resources:
        **needs(),
    params:
        call="rhograph.studies.candidates.summary:summarize",
        names=dataset_names,
    shell:
        RUN


rule table_candidates:
    """Validation accuracy of the models of the classify command: the mean over draws of the
    training and validation nodes, and empty if a run diverged. Auto predicts each fifth of the
    validation nodes with the models that the rest would choose and weigh.
    """
    input:
        table(
            "candidates",
            entry("summarize_candidates"),
            highest=list(get_args(Candidate)),
            across=True,
        ),
    localrule: True
    shell:
        PUBLISH


rule candidates:
    """The comparison behind the default model of `classify`."""
    input:
        rules.table_candidates.input,
    localrule: True
    shell:
        PUBLISH


sweepable(
    "candidates",
    table="candidates",
    y="auto",
    lines="density",
    panel="dataset",
    label="validation accuracy of auto",
    best="highest",
)
