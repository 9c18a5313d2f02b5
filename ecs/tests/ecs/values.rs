//! Types, values, registers and colours.

use std::sync::Arc;

use wirework_ecs::*;

use crate::fixture::*;

#[test]
fn plain_values_have_the_documented_bits() {
    fn check<T: Plain + Reflect + PartialEq + std::fmt::Debug>(value: T, words: [u32; 4]) {
        assert_eq!((value.to_bits(), T::from_bits(Bits(words))), (Bits(words), value));
        assert_eq!(value.to_value().to_bits(), Some(Bits(words)));
        assert_eq!(Value::from_bits(&T::ty(), Bits(words)).as_ref().and_then(T::from_value), Some(value));
    }
    let [a, b, c, d] = [1.0, 2.0, 3.0, 4.0].map(f32::to_bits);
    check(true, [1, 0, 0, 0]);
    check(-1, [u32::MAX, 0, 0, 0]);
    check(1.0, [a, 0, 0, 0]);
    check(Vec2::new(1.0, 2.0), [a, b, 0, 0]);
    check(Vec3::new(1.0, 2.0, 3.0), [a, b, c, 0]);
    check(Quat::from_xyzw(1.0, 2.0, 3.0, 4.0), [a, b, c, d]);
    check(Color { r: 1.0, g: 2.0, b: 3.0, a: 4.0 }, [a, b, c, d]);
    check(Entity::new(5, 6), [5, 6, 0, 0]);
}

#[test]
fn bits_that_are_no_value_are_refused() {
    assert_eq!(Value::from_bits(&Type::Bool, Bits([2, 0, 0, 0])), None);
    assert_eq!(Value::from_bits(&Mood::ty(), Bits([3, 0, 0, 0])), None);
    assert_eq!(Value::from_bits(&Type::Text, Bits::default()), None);
}

#[test]
fn a_type_admits_its_default_and_no_other_types() {
    let mut types: Vec<Type> = loot_fields().into_iter().skip(1).map(|field| field.ty).collect();
    types.extend([Type::Int, Type::Vec3, Type::Rotation, Type::Text, Mood::ty()]);
    for ty in &types {
        assert_eq!(ty.is_plain(), ty.default_value().to_bits().is_some());
        types.iter().for_each(|other| assert_eq!(ty.admits(&other.default_value()), ty == other));
    }
    assert!(!types[0].admits(&Value::Record(Arc::new(vec![Value::Text("too short".into())]))));
}

#[test]
fn changing_a_list_leaves_its_clones_alone() {
    let first: List<i32> = [1, 2].into_iter().collect();
    let mut second = first.clone();
    second.push(3);
    assert_eq!((first.len(), first.get(2), second.get(2)), (2, None, Some(3)));
    assert_eq!(List::<i32>::from_value(&second.to_value()), Some(second.clone()));
    assert_eq!(List::<f32>::from_value(&second.to_value()), None);
}

#[test]
fn enums_and_lists_survive_serde() {
    let moods: List<Mood> = Mood::ALL.iter().copied().collect();
    assert_eq!(postcard::from_bytes(&postcard::to_stdvec(&moods).unwrap()), Ok(moods));
    assert!(postcard::from_bytes::<Mood>(&postcard::to_stdvec("sleepy").unwrap()).is_err());
}

#[test]
fn colours_are_read_and_written_as_hex() {
    let hex = |text| Color::from_hex(text).map(Color::to_hex);
    assert_eq!(Color::from_hex("#F00"), Some(Color::rgb(1.0, 0.0, 0.0)));
    assert_eq!(hex("#1aB").as_deref(), Some("#11aabb"));
    assert_eq!(hex("#8A5a2bff").as_deref(), Some("#8a5a2b"));
    assert_eq!(hex("#8a5a2b80").as_deref(), Some("#8a5a2b80"));
    for bad in ["", "#", "fff", "#ffff", "#+1+2+3", "#ggg", "#ééé"] {
        assert_eq!(hex(bad), None, "{bad}");
    }
    assert_eq!(Color::rgb(2.0, -1.0, 0.5).to_hex(), "#ff0080");
}

#[test]
fn srgb_is_decoded_and_alpha_is_not() {
    let linear = Color { r: 0.5, g: 0.02, b: 1.0, a: 0.5 }.to_linear();
    assert!(
        linear.iter().zip([0.21404, 0.001548, 1.0, 0.5]).all(|(a, b)| (a - b).abs() < 1e-5),
        "{linear:?}"
    );
}
