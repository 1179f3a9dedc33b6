# A plan is a program for one combination of operand types, and the private ufunc that runs it.
from cpython.pycapsule cimport PyCapsule_New
from cpython.ref cimport Py_INCREF
from libcpp.vector cimport vector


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
        self.program.operands = self.program.slots = len(self.dtypes)
        self.program.lanes = 1
        for k, dtype in enumerate(self.dtypes):
            self.program.sizes[k] = dtype.itemsize

    cdef Step *add(self, Action action, slots, int only_operand) except NULL:
        cdef Step step
        if max(slots) >= MAX_SLOTS:
            raise ValueError(f"{self.name.decode()} needs more than {MAX_SLOTS} values at once")
        step.action, step.slot_count, step.only_operand = action, len(slots), only_operand
        for k, slot in enumerate(slots):
            step.slots[k] = slot
        self.steps.push_back(step)
        self.program.steps, self.program.step_count = self.steps.data(), self.steps.size()
        self.program.slots = max(self.program.slots, max(slots) + 1)
        return &self.steps.back()

    def add_loop(self, size_t address, slots, *, int lanes, int per_item, int rounding, bint ftz, bint fast_math,
                 double cost, int only_operand=-1):
        """With `only_operand`, the result depends on that operand alone and no other step writes its slot."""
        cdef Step *step = self.add(RUN, slots, only_operand)
        step.loop, step.per_item, step.rounding = <Loop>address, per_item, rounding
        step.ftz, step.fast_math = ftz, fast_math
        self.program.lanes = max(self.program.lanes, lanes // per_item)
        self.program.cost += cost

    def add_check(self, int slot, int size, low, high, refuse, int only_operand=-1):
        """`refuse` makes the exception from the bits of an integer outside [low, high]."""
        cdef Step *step = self.add(CHECK, [slot], only_operand)
        step.size, step.low, step.span = size, low % 2**64, high - low
        self.refusals[self.steps.size() - 1] = refuse

    def add_constant(self, int slot, int size, uint64_t bits, bint once=True):
        """With `once`, no other step may write the slot."""
        cdef Step *step = self.add(FILL if once else REFILL, [slot], -1)
        step.size, step.low = size, bits

    @property
    def ufunc(self):
        if self.cached_ufunc is None:
            self.cached_ufunc = private_ufunc(self)
        return self.cached_ufunc


cdef int run_plan(PyObject *plan, Job *job, Order order) except -1 nogil:
    run_job(job, order)
    if job.stopped.load():
        with gil:
            raise (<Plan>plan).refusals[job.refusal.step](job.refusal.value)
    return 0


cdef int run_strided(PyObject *plan, char **data, npy_intp length, const npy_intp *strides) except -1 nogil:
    cdef Job job
    cdef int k
    job.program, job.length = &(<Plan>plan).program, length
    for k in range(job.program.operands):
        job.data[k], job.strides[k] = data[k], strides[k]
    return run_plan(plan, &job, order_of(&job))


cdef int strided_loop(Context *context, char **data, const npy_intp *length, const npy_intp *strides,
                      void *unused) except -1 nogil:
    return run_strided((<UFunc *>context.caller).obj, data, length[0], strides)


cdef int promote_to_plan(PyObject *ufunc, DType **given, DType **signature, DType **chosen) except -1:
    """The plan was made for these operands, so NumPy only has to widen those that the driver cannot read."""
    for k, dtype in enumerate((<Plan>(<UFunc *>ufunc).obj).loop_dtypes):
        dtype_class = type(dtype)
        Py_INCREF(dtype_class)
        chosen[k] = <DType *>dtype_class
    return 0


cdef own(ufunc, owner):
    Py_INCREF(owner)
    (<UFunc *>ufunc).obj = <PyObject *>owner
    if not PyObject_GC_IsTracked(ufunc):
        PyObject_GC_Track(<void *>ufunc)
    return ufunc


cdef private_ufunc(Plan plan):
    cdef int nin = plan.program.inputs, nout = plan.program.operands - nin
    cdef DType *dtypes[MAX_OPERANDS]
    cdef Slot[2] slots = [Slot(NPY_METH_strided_loop, <void *>strided_loop), Slot(0, NULL)]
    cdef Spec spec = Spec(plan.name, nin, nout, cnp.NPY_NO_CASTING, NPY_METH_NO_FLOATINGPOINT_ERRORS,
                          &dtypes[0], &slots[0])
    for k, dtype in enumerate(plan.loop_dtypes):
        dtype_class = type(dtype)
        dtypes[k] = <DType *>dtype_class
    ufunc = own(PyUFunc_FromFuncAndData(NULL, NULL, NULL, 0, nin, nout, PyUFunc_None, plan.name, NULL, 0), plan)
    PyUFunc_AddLoopFromSpec(ufunc, &spec)
    promoter = PyCapsule_New(<void *>promote_to_plan, "numpy._ufunc_promoter", NULL)
    PyUFunc_AddPromoter(ufunc, (None,) * (nin + nout), promoter)
    return ufunc
