# The generalised ufuncs, which take a vector to a number. Their plans are ordinary ones, whose
# operands are each vector's address, and the stride and the size that all the vectors share.

cdef enum:
    VECTORS_AT_ONCE = 1 << 18


cdef int vector_loop(char **data, const npy_intp *sizes, const npy_intp *strides, void *plan) except -1 nogil:
    cdef Program program = (<Plan>plan).program
    cdef npy_intp count = sizes[0], size = sizes[1], stride = strides[2], done = 0, k
    cdef vector[char *] starts
    cdef char *operands[4]
    cdef npy_intp[4] steps = [sizeof(char *), 0, 0, strides[1]]
    cdef Job job
    if size == 0:  # the GPU would read a first component anyway
        with gil:
            raise ValueError(f"{(<Plan>plan).name.decode()} takes vectors of at least one component")
    starts.resize(min(count, VECTORS_AT_ONCE))
    program.cost *= size
    operands[:3] = [<char *>starts.data(), <char *>&stride, <char *>&size]
    while done < count:
        operands[3] = data[1] + done * strides[1]
        prepare(&job, &program, operands, steps, min(count - done, VECTORS_AT_ONCE))
        for k in range(job.length):
            starts[k] = data[0] + (done + k) * strides[0]
        run_plan(<PyObject *>plan, &job, threads_for(&job))  # NumPy has copied whatever overlaps
        done += job.length
    return 0


def vector_ufunc(str name, str doc, dispatcher, Plan plan):
    """Every call goes to `dispatcher.call`, which converts the vectors to the type of the result."""
    cdef Entry entry = Entry()
    cdef bytes c_name = name.encode(), c_doc = doc.encode(), types = bytes([plan.dtypes[-1].num] * 2)
    entry.dispatcher, entry.kept = dispatcher, [c_name, c_doc, types, plan]
    entry.classic_loops.push_back(<ClassicLoop><void *>vector_loop)
    entry.classic_plans.push_back(<void *>plan)
    ufunc = PyUFunc_FromFuncAndDataAndSignature(entry.classic_loops.data(), entry.classic_plans.data(), types, 1, 1, 1,
                                                PyUFunc_None, c_name, c_doc, 0, "(n)->()")
    return take_over(ufunc, entry, call_dispatcher)
