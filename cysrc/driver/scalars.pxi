# Calls on scalars from compiled code, such as Numba's. That code may be cached on disk, so it holds
# no addresses: each call site names its plan, and keeps it in a variable of its own once found.
cdef object find_plan
cdef npy_intp[MAX_OPERANDS] NO_STRIDES


def plan_of(ufunc, tuple kinds):
    """The plan that a public ufunc runs for operands of these kinds."""
    if not isinstance(ufunc, np.ufunc) or (<UFunc *>ufunc).vectorcall != <Vectorcall>vectorcall:
        raise TypeError(f"{ufunc.__name__} is not an elementwise devmath function")
    if len(kinds) != ufunc.nin:
        raise TypeError(f"{ufunc.__name__} takes {ufunc.nin} arguments, and got {len(kinds)}")
    return (<Entry>(<UFunc *>ufunc).obj).dispatcher.plan_for(kinds)


cdef bint call_on_scalars(atomic[void *] *site, const char *name, char **operands) noexcept nogil:
    """Returns whether the operands were accepted."""
    cdef Job job
    cdef void *plan = site.load()
    if not plan:
        with gil:
            found = <Plan?>find_plan(name.decode())
            plan = <void *>found
        site.store(plan)
    prepare(&job, &(<Plan>plan).program, operands, NO_STRIDES, 1)
    run_range(&job, 0, 1)
    return not job.stopped.load()


def scalar_entry_point(finder):
    """The address of `call_on_scalars`. `finder` turns a name into a plan, and must keep the plan alive."""
    global find_plan
    find_plan = finder
    return <size_t>call_on_scalars
