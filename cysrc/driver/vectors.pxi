# The generalised ufuncs, which take a vector to a number. Their plans are ordinary ones, whose
# operands are each vector's address, and the stride and the size that all the vectors share.

cdef enum:
    VECTORS_AT_ONCE = 1 << 18


cdef int vector_loop(char **data, const npy_intp *sizes, const npy_intp *strides, void *plan) except -1 nogil:
    cdef Program program = (<Plan>plan).program
    cdef npy_intp count = sizes[0], size = sizes[1], stride = strides[2], done = 0, k
    cdef vector[char *] starts
    cdef Job job
    if size == 0:  # the GPU would read a first component anyway
        with gil:
            raise ValueError(f"{(<Plan>plan).name.decode()} takes vectors of at least one component")
    starts.resize(min(count, VECTORS_AT_ONCE))
    program.cost *= size
    job.program = &program
    job.data[0], job.data[1], job.data[2] = <char *>starts.data(), <char *>&stride, <char *>&size
    job.strides[0], job.strides[1], job.strides[2], job.strides[3] = sizeof(char *), 0, 0, strides[1]
    while done < count:
        job.length, job.data[3] = min(count - done, VECTORS_AT_ONCE), data[1] + done * strides[1]
        for k in range(job.length):
            starts[k] = data[0] + (done + k) * strides[0]
        run_plan(<PyObject *>plan, &job, ANY_ORDER)  # NumPy has copied whatever overlaps
        done += job.length
    return 0


cdef vector_vectorcall(PyObject *ufunc, PyObject *const *arguments, size_t flagged_count, PyObject *keywords):
    return call_dispatcher(ufunc, arguments, PyVectorcall_NARGS(flagged_count), <tuple>keywords if keywords else ())


def vector_ufunc(str name, str doc, dispatcher, Plan plan):
    """Every call goes to `dispatcher.call`, which converts the vectors to the type of the result."""
    cdef Entry entry = Entry()
    cdef bytes c_name = name.encode(), c_doc = doc.encode(), types = bytes([plan.dtypes[-1].num] * 2)
    entry.dispatcher, entry.kept = dispatcher, [c_name, c_doc, types, plan]
    entry.classic_loops.push_back(<ClassicLoop><void *>vector_loop)
    entry.classic_plans.push_back(<void *>plan)
    ufunc = PyUFunc_FromFuncAndDataAndSignature(entry.classic_loops.data(), entry.classic_plans.data(), types, 1, 1, 1,
                                                PyUFunc_None, c_name, c_doc, 0, "(n)->()")
    return entered_by(own(ufunc, entry), vector_vectorcall)
