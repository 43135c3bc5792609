/* Each work-group writes the length of its part of `values`. */
kernel void norm(global const float *values, global float *lengths) {
    float value = values[get_global_id(0)];
    float sum = work_group_reduce_add(value * value);
    if (get_local_id(0) == 0) lengths[get_group_id(0)] = sqrt(sum);
}
