description: OpenCL C 3.0
languages: opencl
cl-std: CL3.0
# The last work-group in each dimension may be partial.
default-uniform-block: false
