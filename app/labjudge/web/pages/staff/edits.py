"""Two people editing one thing: only what each changed is saved, and a field that both changed is put to the second.

A form carries what its fields showed. When it comes back, its page is rendered again to learn what they would show
now, so the template stays the one place that turns stored values into text.
"""

import inspect
import json
from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Any, cast

from fastapi import Response
from starlette.datastructures import FormData

from labjudge.db.editing import turn_to_edit
from labjudge.web.bodies import Route
from labjudge.web.pages.staff.forms import Form
from labjudge.web.pages.staff.shown import SHOWN, EditConflict, Values, conflicts, merged, shown_in
from labjudge.web.pages.staff.visit import Visit


def edits(page: Callable[..., Response]) -> Callable[[Route], Route]:
    """Put below the decorator of a route that takes `visit` and `form`. `page` renders that form.

    It is called with those of the route's arguments that it names. The route then gets the form as if it had been
    opened just now and changed in the same way.
    """
    wanted = inspect.signature(page).parameters.keys() - {"visit"}

    def decorate(route: Route) -> Route:
        @wraps(route)
        def edit(**arguments: Any) -> Any:
            visit, form = arguments["visit"], arguments["form"]
            if shown_in(form) is None:
                return route(**arguments)
            own = {name: value for name, value in arguments.items() if name in wanted}
            with turn_to_edit(visit.db.database):
                visit = visit.refreshed()
                stored = _stored_now(visit, lambda looking: page(looking, **own))
                if conflicts(form, stored):
                    return page(visit.refusing(form, EditConflict("conflicts.conflict")), **own)
                return route(**arguments | {"visit": visit, "form": _as_of_now(form, stored)})

        vars(edit)["edits"] = True
        return cast(Route, edit)

    return decorate


def _stored_now(visit: Visit, render: Callable[[Visit], Response]) -> Values:
    looking = replace(visit, forms={})
    render(looking)
    visit.db.close()
    typed = looking.forms.get(visit.request.scope["path"].lower())
    return typed.stored if typed else {}


def _as_of_now(form: Form, stored: Values) -> Form:
    edited = {*stored, *(shown_in(form) or ())}
    fields: list[Any] = [(name, value) for name, value in form.fields.multi_items() if name not in {*edited, SHOWN}]
    for name, value in merged(form, stored).items():
        fields += [(name, each) for each in ([value] if isinstance(value, str) else value)]
    return Form(FormData([*fields, (SHOWN, json.dumps(stored))]))
