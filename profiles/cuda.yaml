description: The defaults of CUDA sources
languages: cuda
# A launch counts whole blocks.
default-uniform-block: true
