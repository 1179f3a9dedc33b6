# Shares a job between threads, and lets Ctrl-C end it.
#
# Threads are started for each large call and joined before it returns, so nothing is shared
# between concurrent calls and nothing is left to go stale across a fork.
from cpython.exc cimport PyErr_CheckSignals
from libcpp.atomic cimport atomic
from posix.time cimport CLOCK_MONOTONIC, clock_gettime, timespec

cdef extern from "<pthread.h>" nogil:
    ctypedef struct pthread_t:
        pass
    int pthread_create(pthread_t *, void *attributes, void *(*)(void *) noexcept nogil, void *argument)
    int pthread_join(pthread_t, void **result)

cdef extern from *:
    """
    static thread_local double unwatched_work, last_watch;
    """
    # Per thread rather than per job: NumPy may split one call into many short ones.
    double unwatched_work, last_watch

cdef enum:
    MAX_THREADS = 256

# All in nanoseconds.
cdef double WORK_PER_THREAD = 60e3
cdef double WORK_PER_CHUNK = 1e6
cdef double ONE_BY_ONE_COST = 20
cdef double WATCH_INTERVAL = 100e6

cdef int thread_limit = 1

cdef cppclass Queue:
    Job *job
    npy_intp chunk
    atomic[npy_intp] taken


def set_thread_limit(count):
    global thread_limit
    thread_limit = min(count, MAX_THREADS)


def get_thread_limit():
    return thread_limit


cdef int watch_for_signals(double work) except -1 nogil:
    global unwatched_work, last_watch
    cdef timespec now
    unwatched_work += work
    if unwatched_work >= WORK_PER_CHUNK:
        unwatched_work = 0
        clock_gettime(CLOCK_MONOTONIC, &now)
        if now.tv_sec * 1e9 + now.tv_nsec - last_watch >= WATCH_INTERVAL:
            last_watch = now.tv_sec * 1e9 + now.tv_nsec
            with gil:
                PyErr_CheckSignals()
    return 0


cdef bint run_next_chunk(Queue *queue) noexcept nogil:
    cdef npy_intp begin = queue.taken.fetch_add(queue.chunk)
    if begin >= queue.job.length or queue.job.stopped.load():
        return False
    run_range(queue.job, begin, min(begin + queue.chunk, queue.job.length))
    return True


cdef void *work(void *queue) noexcept nogil:
    while run_next_chunk(<Queue *>queue):
        pass
    return NULL


cdef int run_job(Job *job, Order order) except -1 nogil:
    """Raises only what a signal handler raises. A refused value leaves job.stopped set."""
    cdef double cost = job.program.cost if order != ONE_BY_ONE else ONE_BY_ONE_COST + 16 * job.program.cost
    cdef double total = job.length * cost
    cdef pthread_t helpers[MAX_THREADS]
    cdef Queue queue
    cdef int threads = 1, started = 0, k
    job.one_by_one = order == ONE_BY_ONE
    job.stopped.store(False)
    if total < 2 * WORK_PER_THREAD:
        run_range(job, 0, job.length)
        return watch_for_signals(total)

    if order == ANY_ORDER:
        threads = <int>min(<double>thread_limit, total / WORK_PER_THREAD)
    queue.job = job
    queue.taken.store(0)
    queue.chunk = (min(<npy_intp>(WORK_PER_CHUNK / cost), job.length // (4 * threads)) | MAX_BLOCK - 1) + 1
    # If a thread cannot be started, the others take its chunks.
    while started < threads - 1 and pthread_create(&helpers[started], NULL, work, &queue) == 0:
        started += 1
    try:
        while run_next_chunk(&queue):
            watch_for_signals(queue.chunk * cost)
    finally:
        queue.taken.store(job.length)
        for k in range(started):
            pthread_join(helpers[k], NULL)
    return 0
