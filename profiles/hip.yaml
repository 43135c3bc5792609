description: The defaults of HIP sources
languages: hip
# A launch counts whole blocks.
default-uniform-block: true
