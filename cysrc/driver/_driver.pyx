"""Turns loops into ufuncs. Built once, for the portable instruction set."""
from cpython.object cimport PyObject
from libc.stdint cimport uint8_t, uint32_t, uint64_t
cimport numpy as cnp
from numpy cimport npy_intp

from driver.numpy_api cimport *
from driver.overlap cimport *
from driver.program cimport *

import numpy as np

cnp.import_array()
cnp.import_ufunc()

include "pool.pxi"
include "schedule.pxi"
include "plan.pxi"
include "operands.pxi"
include "direct.pxi"
include "iterated.pxi"
include "vectorcall.pxi"
include "private_ufunc.pxi"
include "entry.pxi"
include "vectors.pxi"
include "scalars.pxi"


def processor_level():
    """The x86-64 level that this processor runs, or 5 for v4 with VBMI, VBMI2 and VNNI. Other architectures are 2."""
    return isa_level()
