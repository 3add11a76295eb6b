"""The names that the LTI specifications give things, and the few that labjudge adds."""

from collections.abc import Iterable

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
DEEP_LINKING_CLAIM = "https://purl.imsglobal.org/spec/lti-dl/claim/"
GRADES_CLAIM = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
MEMBERS_CLAIM = "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"
TOOL_CONFIGURATION = "https://purl.imsglobal.org/spec/lti-tool-configuration"
VERSION = "1.3.0"

SCORE_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
LINE_ITEMS_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem.readonly"
MEMBERS_SCOPE = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"

ASSIGNMENT_PARAMETER = "labjudge_assignment"
"""An activity's custom parameter. It holds a short name, so an activity still works in a copy of both courses."""
RESOURCE_PREFIX = "labjudge:"
"""Before that short name, in a line item's `resourceId`."""

_COURSE_ROLE = "http://purl.imsglobal.org/vocab/lis/v2/membership"
_TEACHERS = {"Instructor", "ContentDeveloper", "Administrator"}
_SITE_ADMINS = {
    "http://purl.imsglobal.org/vocab/lis/v2/institution/person#Administrator",
    "http://purl.imsglobal.org/vocab/lis/v2/system/person#Administrator",
}


def is_teacher(roles: Iterable[str]) -> bool:
    """In this course. Canvas also lists what someone is anywhere in the institution, which says nothing of that."""
    in_course = _course_roles(roles)
    return bool(in_course & _TEACHERS) or ("Learner" not in in_course and not _SITE_ADMINS.isdisjoint(roles))


def is_student(roles: Iterable[str]) -> bool:
    return "Learner" in _course_roles(roles) and not is_teacher(roles)


def _course_roles(roles: Iterable[str]) -> set[str]:
    """A role is `…/membership#Learner`, a sub-role `…/membership/Learner#GuestLearner`, and Moodle's just `Learner`."""
    return {role.removeprefix(_COURSE_ROLE).lstrip("#/").partition("#")[0] for role in roles}
