/** The one-file viewer is built with this in place of the workers of the slicer and of SQL. */
export default undefined;
