pub(crate) fn read(_: &crate::Sources, _: &[u32], _: &mut Vec<parlour_model::Problem>) -> parlour_model::World {
    Default::default()
}
