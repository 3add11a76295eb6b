"""Standard headers that a C++ program lacks. Its author's compiler included them by way of another."""

import re

# Only those that gcc's errors name are included, as every further header brings names that a program may use itself.
_DECLARED_IN = {
    "any": "any any_cast",
    "array": "array",
    "atomic": "atomic",
    "bitset": "bitset",
    "cassert": "assert",
    "cerrno": "errno",
    "cfloat": "DBL_MAX DBL_MIN DBL_EPSILON FLT_MAX FLT_MIN FLT_EPSILON LDBL_MAX LDBL_MIN",
    "chrono": "chrono",
    "cinttypes": "PRId32 PRId64 PRIu32 PRIu64 SCNd32 SCNd64 SCNu32 SCNu64",
    "cstdarg": "va_start va_arg va_end",
    "cstring": "memset memcpy memmove memcmp strlen strcmp strncmp strcpy strncpy strcat strchr strstr strtok",
    "deque": "deque",
    "fstream": "fstream ifstream ofstream",
    "functional": "function bind placeholders ref cref reference_wrapper invoke mem_fn",
    "iomanip": "setw setfill setprecision setbase setiosflags quoted",
    "iterator": "istream_iterator ostream_iterator",
    "list": "list",
    "map": "map multimap",
    "memory": "unique_ptr shared_ptr weak_ptr make_unique make_shared enable_shared_from_this static_pointer_cast "
    "dynamic_pointer_cast uninitialized_copy uninitialized_fill",
    "mutex": "mutex lock_guard unique_lock",
    "numeric": "accumulate iota gcd lcm partial_sum inner_product adjacent_difference reduce",
    "optional": "optional nullopt make_optional",
    "queue": "queue priority_queue",
    "random": "mt19937 mt19937_64 random_device default_random_engine uniform_int_distribution "
    "uniform_real_distribution",
    "set": "set multiset",
    "sstream": "stringstream istringstream ostringstream basic_stringstream basic_istringstream basic_ostringstream",
    "stack": "stack",
    "stdexcept": "runtime_error logic_error invalid_argument out_of_range overflow_error length_error domain_error",
    "string_view": "string_view",
    "tuple": "tuple make_tuple tie ignore apply",
    "typeinfo": "typeid",
    "unordered_map": "unordered_map unordered_multimap",
    "unordered_set": "unordered_set unordered_multiset",
    "utility": "exchange as_const",
    "variant": "variant visit holds_alternative",
    "vector": "vector",
}
_UNKNOWN_NAME = (
    r"(?m): error: .*(?:not (?:a member|declared|been declared|name a|a template)|incomplete type|must .#inc).*"
)
_SUGGESTION = r"; did you mean.*"
_NAMED_BY_GCC = r": note: .* is defined in header .<(\w+)>"


def forgotten_headers(errors: str) -> set[str]:
    complaints = re.sub(_SUGGESTION, "", "\n".join(re.findall(_UNKNOWN_NAME, errors)))
    words = set(re.findall(r"\w+", complaints))
    known = {header for header, names in _DECLARED_IN.items() if words.intersection(names.split())}
    return known | set(re.findall(_NAMED_BY_GCC, errors))
