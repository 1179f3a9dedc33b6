# A plan is a program for one combination of operand types.
from libcpp.vector cimport vector

cdef double GIL_WORTHY_WORK = 2000  # nanoseconds


cdef class Plan:
    """Plan(name, inputs, outputs) takes the dtypes of the operands. Then add the steps, in order.

    Slots number the inputs, the outputs and then temporaries. A step may write an output only if
    no later step reads an input, because the two may be one array.
    """
    cdef Program program
    cdef vector[Step] steps
    cdef dict refusals
    cdef bytes name
    cdef object cached_ufunc
    cdef readonly tuple dtypes
    cdef readonly tuple loop_dtypes  # pairs as the unsigned integers of their size

    def __init__(self, str name, inputs, outputs):
        self.name = name.encode()
        self.dtypes = (*inputs, *outputs)
        if len(self.dtypes) > MAX_OPERANDS:
            raise ValueError(f"{name} has {len(self.dtypes)} inputs and outputs, and the limit is {MAX_OPERANDS}")
        self.loop_dtypes = tuple([np.dtype(f"u{dtype.itemsize}") if dtype.names else dtype for dtype in self.dtypes])
        self.refusals = {}
        self.program.inputs = len(inputs)
        self.program.operands = len(self.dtypes)
        self.program.lanes = 1
        for k, dtype in enumerate(self.dtypes):
            use_slot(&self.program, k, dtype.itemsize)

    cdef Step *add(self, Action action, slots, sizes, int only_operand) except NULL:
        cdef Step step
        if max(slots) >= MAX_SLOTS:
            raise ValueError(f"{self.name.decode()} needs more than {MAX_SLOTS} values at once")
        step.action, step.slot_count, step.only_operand = action, len(slots), only_operand
        for k, (slot, size) in enumerate(zip(slots, sizes, strict=True)):
            step.slots[k] = slot
            use_slot(&self.program, slot, size)
        self.steps.push_back(step)
        self.program.steps, self.program.step_count = self.steps.data(), self.steps.size()
        return &self.steps.back()

    def add_loop(self, size_t address, slots, sizes, *, int lanes, int per_item, int rounding, bint ftz,
                 bint fast_math, double cost, int only_operand=-1):
        """With `only_operand`, the result depends on that operand alone and no other step writes its slot."""
        cdef Step *step = self.add(RUN, slots, sizes, only_operand)
        step.loop, step.per_item, step.rounding = <Loop>address, per_item, rounding
        step.ftz, step.fast_math = ftz, fast_math
        self.program.lanes = max(self.program.lanes, lanes // per_item)
        self.program.cost += cost

    def add_check(self, int slot, int size, low, high, refuse, int only_operand=-1):
        """`refuse` makes the exception from the bits of an integer outside [low, high]."""
        cdef Step *step = self.add(CHECK, [slot], [size], only_operand)
        step.size, step.low, step.span = size, low % 2**64, high - low
        self.refusals[self.steps.size() - 1] = refuse

    def add_constant(self, int slot, int size, uint64_t bits, bint once=True):
        """With `once`, no other step may write the slot."""
        cdef Step *step = self.add(FILL if once else REFILL, [slot], [size], -1)
        step.size, step.low = size, bits

    @property
    def ufunc(self):
        if self.cached_ufunc is None:
            self.cached_ufunc = private_ufunc(self)
        return self.cached_ufunc


cdef int run_plan(PyObject *plan, Job *job, int threads) except -1 nogil:
    run_job(job, threads)
    if job.stopped.load():
        with gil:
            if job.refusal.step == NO_MEMORY:
                raise MemoryError
            raise (<Plan>plan).refusals[job.refusal.step](job.refusal.value)
    return 0


cdef int run_from_python(Plan plan, Job *job, int threads) except -1:
    """Releases the GIL for a job that is long enough."""
    if job.length * job.program.cost < GIL_WORTHY_WORK:
        return run_plan(<PyObject *>plan, job, threads)
    with nogil:
        return run_plan(<PyObject *>plan, job, threads)


cdef int run_strided(PyObject *plan, char **data, npy_intp length, const npy_intp *strides) except -1 nogil:
    """The inner loop that NumPy calls."""
    cdef Job job
    cdef int threads
    prepare(&job, &(<Plan>plan).program, data, strides, length)
    job.folds, threads = is_fold(&job), threads_for(&job)
    return run_plan(plan, &job, threads if threads > 1 and order_of(&job) == ANY_ORDER else 1)
