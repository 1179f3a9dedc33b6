# The public ufuncs. NumPy's promotion cannot express C's argument rules, so a call goes first to
# the function's dispatcher, which picks the plan for the operands' kinds.
from libcpp.unordered_map cimport unordered_map


cdef struct Route:
    PyObject *plan
    int[2] output_kinds
    bint direct      # the plan reads these kinds as they are
    bint has_pairs   # the plan's ufunc takes these only as words, which the dispatcher makes


cdef class Entry:
    """What a public ufunc owns. The dispatcher has `plan_for(kinds)`, and `call` for everything uncommon."""
    cdef object dispatcher
    cdef int inputs, outputs
    cdef unordered_map[uint64_t, Route] routes
    cdef uint64_t last_key
    cdef Route last_route
    cdef list kept
    cdef vector[ClassicLoop] classic_loops
    cdef vector[void *] classic_plans

    cdef Route route_for(self, uint64_t key) except *:
        cdef Route route
        cdef Plan plan
        cdef int k
        if self.routes.count(key):
            return self.routes[key]
        kinds = [KINDS[key >> KIND_BITS * k & (1 << KIND_BITS) - 1] for k in range(self.inputs)]
        plan = self.dispatcher.plan_for(tuple(kinds))
        self.kept.append(plan)
        route.plan, route.direct, route.has_pairs = <PyObject *>plan, True, plan.dtypes != plan.loop_dtypes
        for k in range(self.inputs):
            route.direct &= KINDS[kind_of_dtype(plan.dtypes[k])] == HELD_AS.get(kinds[k], kinds[k])
        for k in range(self.outputs):
            route.output_kinds[k] = kind_of_dtype(plan.dtypes[self.inputs + k])
        self.routes[key] = route
        return route

    cdef call_quickly(self, PyObject *const *given, Py_ssize_t count, tuple names):
        """The results, or None if the call is uncommon."""
        cdef PyObject *operands[MAX_OPERANDS]
        cdef Scalar scalars[MAX_OPERANDS]
        cdef uint64_t key = 0, kind
        cdef int k, total = self.inputs + self.outputs
        cdef Route route
        cdef tuple arrays = ()  # keeps alive those made from lists
        cdef bint simple = unpack(operands, self.inputs, total, given, count, names)
        if not simple and not can_forward(self.inputs, given, count, names):
            return None

        for k in range(self.inputs):
            kind = inspect(<object>given[k], &scalars[k])
            if kind == UNKNOWN:
                kind = kind_of_list(<object>given[k])
                if kind == UNKNOWN:
                    return None
                arrays += (array_of_list(<object>given[k], kind),)
                operands[k] = <PyObject *>arrays[-1]
            else:
                operands[k] = given[k]
            key |= kind << KIND_BITS * k
        if key != self.last_key:
            self.last_route, self.last_key = self.route_for(key), key
        route = self.last_route
        if route.has_pairs and arrays:
            return None

        for k in range(self.inputs, total):
            if simple and <object>operands[k] is not None:
                simple = kind_of_dtype((<cnp.ndarray>operands[k]).descr) == route.output_kinds[k - self.inputs]
        if simple and route.direct:
            results = run_directly(<Plan>route.plan, (<Plan>route.plan).dtypes, operands, scalars)
            if results is not None:
                return results
        return None if route.has_pairs else forward(<Plan>route.plan, operands, given, count, names)


cdef forward(Plan plan, PyObject **inputs, PyObject *const *given, Py_ssize_t count, tuple names):
    """Passes a call on to the plan's ufunc, with `inputs` as arrays in the place of those given."""
    cdef PyObject *arguments[MAX_OPERANDS]
    cdef Py_ssize_t k
    cdef tuple arrays = ()  # keeps alive those made from numbers
    for k in range(count + len(names)):
        arguments[k] = inputs[k] if k < plan.program.inputs else given[k]
        if k < plan.program.inputs and type(<object>inputs[k]) is not cnp.ndarray:
            arrays += (cnp.PyArray_FROM_O(<object>inputs[k]),)
            arguments[k] = <PyObject *>arrays[-1]
    private = plan.ufunc
    return private_vectorcall(<PyObject *>private, arguments, count, <PyObject *>names if names else NULL)


cdef bint is_plain(value) except -1:
    if type(value) is tuple:
        return all([is_plain(item) for item in <tuple>value])
    return value is None or type(value) in (cnp.ndarray, bool, str)


cdef bint can_forward(int inputs, PyObject *const *arguments, Py_ssize_t count, tuple names) except -1:
    """Whether the outputs and keywords neither choose the row nor override the ufunc."""
    cdef Py_ssize_t k
    for k in range(inputs, count + len(names)):
        if not is_plain(<object>arguments[k]) or k >= count and <str>names[k - count] in ("dtype", "signature"):
            return False
    return inputs <= count <= MAX_OPERANDS - len(names)


cdef vectorcall(PyObject *ufunc, PyObject *const *arguments, size_t flagged_count, PyObject *keywords):
    cdef Entry entry = <Entry>(<UFunc *>ufunc).obj
    results = entry.call_quickly(arguments, PyVectorcall_NARGS(flagged_count), names_of(keywords))
    return call_dispatcher(ufunc, arguments, flagged_count, keywords) if results is None else results


cdef call_dispatcher(PyObject *ufunc, PyObject *const *arguments, size_t flagged_count, PyObject *keywords):
    call = (<Entry>(<UFunc *>ufunc).obj).dispatcher.call
    return PyObject_Vectorcall(call, arguments, flagged_count, keywords)


cdef int classic_loop(char **data, const npy_intp *length, const npy_intp *strides, void *plan) except -1 nogil:
    return run_strided(<PyObject *>plan, data, length[0], strides)


def public_ufunc(str name, str doc, int inputs, int outputs, dispatcher, list native_plans):
    """`native_plans` become the ufunc's own loops, which `ufunc.types` lists."""
    cdef Entry entry = Entry()
    cdef bytes c_name = name.encode(), c_doc = doc.encode()
    cdef bytes types = bytes([dtype.num for plan in native_plans for dtype in plan.dtypes])
    entry.dispatcher, entry.inputs, entry.outputs = dispatcher, inputs, outputs
    entry.kept = [c_name, c_doc, types, native_plans]
    for plan in native_plans:
        entry.classic_loops.push_back(<ClassicLoop><void *>classic_loop)
        entry.classic_plans.push_back(<void *>plan)
    ufunc = PyUFunc_FromFuncAndData(entry.classic_loops.data(), entry.classic_plans.data(), types, len(native_plans),
                                    inputs, outputs, PyUFunc_None, c_name, c_doc, 0)
    return take_over(ufunc, entry, vectorcall)
