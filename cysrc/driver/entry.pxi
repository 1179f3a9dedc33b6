# The public ufuncs. NumPy's promotion cannot express C's argument rules, so a call goes first to
# the function's dispatcher, which picks the plan for the operands' kinds.
from libcpp.unordered_map cimport unordered_map


cdef struct Route:
    PyObject *plan
    uint64_t output_key
    bint direct      # the plan reads these kinds as they are
    bint has_pairs   # NumPy's iterator needs views of these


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
        route = Route(<PyObject *>plan, 0, True, plan.dtypes != plan.loop_dtypes)
        for k in range(self.inputs):
            route.direct &= KINDS[kind_of_dtype(plan.dtypes[k])] == HELD_AS.get(kinds[k], kinds[k])
        for k in range(self.outputs):
            route.output_key |= <uint64_t>kind_of_dtype(plan.dtypes[self.inputs + k]) << KIND_BITS * k
        self.routes[key] = route
        return route

    cdef call_quickly(self, PyObject **operands, int given):
        """The results, or None if the call is uncommon."""
        cdef Scalar scalars[MAX_QUICK_OPERANDS]
        cdef uint64_t key = 0, output_key = 0, kind
        cdef Route route
        cdef int k
        for k in range(given):
            kind = inspect(<object>operands[k], &scalars[k])
            if kind == UNKNOWN or k >= self.inputs and type(<object>operands[k]) is not cnp.ndarray:
                return None
            if k < self.inputs:
                key |= kind << KIND_BITS * k
            else:
                output_key |= kind << KIND_BITS * (k - self.inputs)
        if key != self.last_key:
            self.last_route = self.route_for(key)
            self.last_key = key
        route = self.last_route
        if given > self.inputs and output_key != route.output_key:
            return None
        results = run_directly(<Plan>route.plan, operands, given, scalars) if route.direct else None
        if results is None and not route.has_pairs:
            private = (<Plan>route.plan).ufunc
            return numpy_vectorcall(<PyObject *>private, operands, given, NULL)
        return results


cdef Vectorcall numpy_vectorcall


cdef vectorcall(PyObject *ufunc, PyObject *const *arguments, size_t flagged_count, PyObject *keywords):
    cdef Entry entry = <Entry>(<UFunc *>ufunc).obj
    cdef PyObject *operands[MAX_QUICK_OPERANDS]
    cdef Py_ssize_t k, count = PyVectorcall_NARGS(flagged_count), given = count
    cdef Py_ssize_t total = entry.inputs + entry.outputs
    cdef tuple names = <tuple>keywords if keywords else ()
    if total <= MAX_QUICK_OPERANDS and (count == entry.inputs or count == total):
        for k in range(count):
            operands[k] = arguments[k]
        if count < total and len(names) == 1 and names[0] == "out":
            out = <object>arguments[count]
            if type(out) is tuple and len(<tuple>out) == entry.outputs:
                for k in range(entry.outputs):
                    operands[count + k] = <PyObject *>(<tuple>out)[k]
                given = total
            elif entry.outputs == 1:
                operands[count] = arguments[count]
                given = total
        if not names or given > count:
            results = entry.call_quickly(operands, given)
            if results is not None:
                return results
    return call_dispatcher(ufunc, arguments, count, names)


cdef call_dispatcher(PyObject *ufunc, PyObject *const *arguments, Py_ssize_t count, tuple names):
    cdef Py_ssize_t k
    return (<Entry>(<UFunc *>ufunc).obj).dispatcher.call(
        *[<object>arguments[k] for k in range(count)],
        **{names[k]: <object>arguments[count + k] for k in range(len(names))},
    )


def call_through_numpy(ufunc, /, *arguments, **keywords):
    """NumPy's own entry to a public ufunc, which finds `__array_ufunc__` overrides."""
    cdef vector[PyObject *] flat
    names = tuple(keywords)
    for argument in (*arguments, *keywords.values()):
        flat.push_back(<PyObject *>argument)
    return numpy_vectorcall(<PyObject *>ufunc, flat.data(), len(arguments), <PyObject *>names if names else NULL)


cdef int classic_loop(char **data, const npy_intp *length, const npy_intp *strides, void *plan) except -1 nogil:
    return run_strided(<PyObject *>plan, data, length[0], strides)


cdef entered_by(ufunc, Vectorcall entry_point):
    global numpy_vectorcall
    numpy_vectorcall = (<UFunc *>ufunc).vectorcall
    (<UFunc *>ufunc).vectorcall = entry_point
    return ufunc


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
    ufunc = own(PyUFunc_FromFuncAndData(entry.classic_loops.data(), entry.classic_plans.data(), types,
                                        len(native_plans), inputs, outputs, PyUFunc_None, c_name, c_doc, 0), entry)
    return entered_by(ufunc, vectorcall)
