description: OpenCL C 2.0
languages: opencl
cl-std: CL2.0
# The last work-group in each dimension may be partial.
default-uniform-block: false
