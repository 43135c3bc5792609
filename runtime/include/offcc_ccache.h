/* Nothing includes this file: `offcc -E` only names it in a line marker.

   ccache's direct mode cannot see OFFCC_PROFILE, or an offcc.yaml that is new. It leaves a compilation to its
   preprocessor mode, which sees both, if one of the files mentions __TIME__. */
