export const PRIMER = `format|title|creator`;
