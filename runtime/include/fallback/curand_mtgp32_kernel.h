/* clang's CUDA wrapper always includes this header of cuRAND's, which a small toolkit does not have. */
