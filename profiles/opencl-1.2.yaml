description: OpenCL C 1.2
languages: opencl
cl-std: CL1.2
# Before OpenCL 2.0, the work-group size must divide the global size.
default-uniform-block: true
