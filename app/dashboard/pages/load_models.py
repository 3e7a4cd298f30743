"""The model workbench pages: compare load models, save versions and select the active one."""

import json
from typing import Any

from dash import html
from dash.development.base_component import Component

from app.dashboard import components
from app.dashboard.model_graphs import build_accuracy_graph, build_importance_graph, format_accuracy
from app.dashboard.routing import register_page
from app.dashboard.timestamps import format_timestamp
from app.services.common.current_user import MANAGER_ROLES, STAFF_ROLES, Viewer
from app.services.physiology import model_versions
from app.services.physiology.model_versions import ModelVersionInfo
from app.services.workbench import model_runs
from app.services.workbench.model_runs import ModelRunInfo
from app.settings import get_settings
from app.workload.learners import get_learners
from app.workload.model import load_default_model
from app.workload.training.evaluation import LoadModelEvaluation, list_fast_learners
from app.workload.training.metrics import ModelReport

WORKLOAD_API_PATH = "/api/v1/workload"
LABEL_SOURCE_NAMES = {
    "manifest": "the manifest",
    "phase": "phase",
    "calibration": "calibration level",
    "instructor": "instructor",
    "clusters": "clusters",
}


@register_page("/models", title="Load models", nav="Models", roles=STAFF_ROLES, order=70)
def render_workbench_page(viewer: Viewer) -> list[Any]:
    header = components.build_page_header(
        "Load models", "Each is measured on people that it was not trained on."
    )
    if not get_settings().physiology:
        return [
            header,
            components.build_empty_state(
                "Physiology is turned off", "This installation records no body signals."
            ),
        ]
    run_rows = [
        (
            html.A(format_timestamp(run.created_utc_s), href=f"/models/{run.id}"),
            _describe_run(run),
            _build_run_status_badge(run),
        )
        for run in model_runs.list_runs(viewer)
    ]
    return [
        header,
        _build_versions_card(viewer),
        components.build_card(
            "Compare models",
            components.build_widget("workbench", offer=_build_workbench_options_json(viewer)),
        ),
        components.build_columns(
            components.build_card(
                "Your comparisons",
                components.build_table(["Started", "Of", "State"], run_rows, label="Comparisons")
                if run_rows
                else components.build_muted_text("None yet."),
            ),
            components.build_card("Add a model file", components.build_widget("workbench")),
        ),
    ]


def _build_workbench_options_json(viewer: Viewer) -> str:
    training_data, fast_model_names = model_runs.summarise_training_data(viewer), list_fast_learners()
    names = [*fast_model_names, *(name for name in get_learners() if name not in fast_model_names)]
    return json.dumps(
        {
            "models": [
                {"name": name, "title": get_learners()[name].TITLE, "quick": name in fast_model_names}
                for name in names
            ],
            "phases": training_data.phases,
            "stored": (
                f"Your sessions with physiology: {training_data.sessions}. People in them: "
                f"{training_data.people}."
            ),
        }
    )


def _build_versions_card(viewer: Viewer) -> Component:
    versions = model_versions.list_versions(viewer)

    def build_activation_control(version: ModelVersionInfo | None) -> Any:
        if version.active if version else not any(candidate.active for candidate in versions):
            return components.build_badge("Active", "good")
        if version and version.withdrawn:
            return components.build_badge("Deleted: consent was withdrawn")
        if viewer.role not in MANAGER_ROLES:
            return components.build_badge("Not active")
        confirmation = (
            "New analyses and live load will use this model. Stored results keep the one that they name."
        )
        body = {"version_id": version and version.id}
        return components.build_api_button(
            "Activate", "PUT", f"{WORKLOAD_API_PATH}/active", body, confirmation=confirmation, kind="small"
        )

    rows: list[tuple[Any, ...]] = [
        (
            version.name,
            ", ".join(version.signals),
            f"{format_accuracy(version.balanced_accuracy, version.interval)}, {version.people} people",
            "On" if version.early_warning else "Off",
            f"{format_timestamp(version.created_utc_s)}, {version.author or 'a former user'}",
            build_activation_control(version),
        )
        for version in versions
    ]
    bundled_model = load_default_model()
    signals = ", ".join(sorted({submodel.signal for submodel in bundled_model.parts}))
    early_warning_label = "On" if bundled_model.warning else "Off"
    rows.append(
        (
            bundled_model.name,
            signals,
            "See its model card in the manual",
            early_warning_label,
            "Comes with Crosscheck",
            build_activation_control(None),
        )
    )
    headings = ["Model", "Signals", "Balanced accuracy", "Early warning", "Added", "Use"]
    note = components.build_muted_text("An administrator or the head of training chooses the active model.")
    return components.build_card(
        "Versions",
        components.build_table(headings, rows, label="Versions"),
        None if viewer.role in MANAGER_ROLES else note,
    )


def _describe_run(run: ModelRunInfo) -> str:
    request = run.request
    return f"{request.archive or 'Your sessions'}, labelled by {LABEL_SOURCE_NAMES[request.labels]}"


def _build_run_status_badge(run: ModelRunInfo) -> Component:
    if run.evaluation:
        return components.build_badge("Done", "good")
    return (
        components.build_badge("Failed", "bad")
        if run.job and run.job.state == "failed"
        else components.build_badge("Running", "info")
    )


@register_page("/models/{run_id}", title="Comparison of load models", roles=STAFF_ROLES)
def render_run_page(viewer: Viewer, run_id: str) -> list[Any]:
    run = model_runs.get_run(viewer, run_id)
    run_url = f"{WORKLOAD_API_PATH}/runs/{run.id}"
    confirmation = "Versions kept from this comparison stay."
    delete_button = components.build_api_button(
        "Delete",
        "DELETE",
        run_url,
        confirmation=confirmation,
        redirect_url="/models",
        kind="quiet",
        icon_name="trash",
    )
    header = components.build_page_header(
        "Comparison", _describe_run(run), components.build_button("All models", href="/models"), delete_button
    )
    if evaluation := run.evaluation:
        notes = [components.build_notice(note, tone="warn") for note in evaluation.notes]
        return [
            header,
            *notes,
            _build_results_card(evaluation, run_url),
            _build_model_card(evaluation, evaluation.models[0]),
            _build_other_models_card(evaluation),
        ]
    if run.job and run.job.state != "failed":
        return [
            header,
            components.build_card(
                None,
                components.build_widget(
                    "until-done", components.build_loading_indicator(), jobs=run_url, job=run.job.id
                ),
            ),
        ]
    return [
        header,
        components.build_notice(run.job.error if run.job else "It was stopped. Start it again.", tone="bad"),
    ]


def _build_results_card(evaluation: LoadModelEvaluation, run_url: str) -> Component:
    def build_save_control(report: ModelReport) -> Any:
        if report.name not in get_learners():
            return components.build_badge("For comparison")
        body, label = (
            {"model": report.name},
            components.build_aria_attributes(label=f"Keep {report.title} as a version"),
        )
        return components.build_api_button(
            "Keep", "POST", f"{run_url}/versions", body, redirect_url="/models", kind="small", **label
        )

    rows = [
        (
            html.Strong(report.title) if report.name == evaluation.default else report.title,
            format_accuracy(report.balanced_accuracy, report.interval),
            *(f"{value:.2f}" for value in (report.precision, report.recall, report.f1, report.auc)),
            "–" if report.tlx_rho is None else f"{report.tlx_rho:.2f}",
            build_save_control(report),
        )
        for report in evaluation.models
    ]
    headings = [
        "Model",
        "Balanced accuracy (95%)",
        "Precision",
        "Recall",
        "F1",
        "AUC",
        "NASA-TLX rho",
        "Version",
    ]
    tlx_note = (
        ""
        if evaluation.labels_tlx_rho is None
        else f" The labels' rho with NASA-TLX is {evaluation.labels_tlx_rho:.2f}."
    )
    description = (
        f"{evaluation.windows} windows of {evaluation.people} people, with whole people held out. "
        f"Precision, recall, F1 and AUC are for {evaluation.classes[-1]} load.{tlx_note} "
        "Where intervals overlap, the best figure may be luck."
    )
    return components.build_card(
        "Results",
        components.build_muted_text(description),
        components.build_table(headings, rows, label="Results"),
        html.H3("Balanced accuracy, with its 95% interval"),
        build_accuracy_graph(evaluation),
        components.build_muted_text("The dotted line is chance."),
    )


def _build_model_tables(evaluation: LoadModelEvaluation, report: ModelReport) -> Component:
    confusion_rows = [
        (f"Was {label}", *counts) for label, counts in zip(evaluation.classes, report.confusion, strict=True)
    ]
    return components.build_columns(
        components.build_table(
            ["Windows", *(f"Called {label}" for label in evaluation.classes)],
            confusion_rows,
            label=f"Confusion matrix of {report.title}",
        ),
        components.build_stack(html.H3("Share of what moved the score"), build_importance_graph(report))
        if report.importance
        else None,
    )


def _build_model_card(evaluation: LoadModelEvaluation, report: ModelReport) -> Component:
    return components.build_card(report.title, _build_model_tables(evaluation, report))


def _build_other_models_card(evaluation: LoadModelEvaluation) -> Component | None:
    sections = [
        html.Details([html.Summary(report.title), _build_model_tables(evaluation, report)])
        for report in evaluation.models[1:]
        if report.importance
    ]
    return components.build_card("The other models", *sections) if sections else None
