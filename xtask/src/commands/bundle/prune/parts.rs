//! Splits a bundle into the parts that can be left out one by one.

use std::ops::Range;

use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Ident, ImplItem, Item, TraitItem, UseTree, Visibility};

pub struct Part {
    pub role: Role,
    pub bytes: Range<usize>,
    /// The code that is its own, and not that of a part inside it.
    pub own_bytes: Range<usize>,
    /// Where the compiler points if it is unused, for the kinds of part where that can be trusted.
    /// A struct, for one, is called unused even while other code names it.
    pub lint_bytes: Option<Range<usize>>,
    /// The index of the module, `impl` or `use` around it.
    pub parent: Option<usize>,
    /// The path of the module that it stands in.
    pub module: Vec<String>,
    /// Whether only that module, and those inside it, can name it.
    pub is_private: bool,
}

pub enum Role {
    /// A module, a function, a constant or an alias.
    Item(String),
    /// A struct, an enum or a union.
    Type(String),
    Trait {
        name: String,
        members: Vec<String>,
    },
    Macro(String),
    /// A function or a constant in an `impl` without a trait.
    Member {
        name: String,
        /// The name of the type, unless it has no plain one.
        owner: Option<String>,
        takes_self: bool,
    },
    /// An `impl` of a trait, with the plain names in its `Trait for Type`.
    TraitImpl(Vec<String>),
    /// One leaf of a `use`. `name` is the last of `path`, unless it is renamed.
    Import {
        name: String,
        path: Vec<String>,
    },
    Glob,
    /// Only holds other parts: an `impl` without a trait, or a `use` or a branch of one.
    Holder,
    /// Has an effect without being named, as a macro call or a global allocator may.
    Unnamed,
}

/// Each part comes before those inside it.
pub fn split(file: &syn::File) -> Vec<Part> {
    let mut splitter = Splitter::default();
    file.items.iter().for_each(|item| splitter.item(item, None));
    splitter.parts
}

#[derive(Default)]
struct Splitter {
    parts: Vec<Part>,
    module: Vec<String>,
}

impl Splitter {
    fn add(&mut self, role: Role, node: &impl Spanned, parent: Option<usize>) -> usize {
        let bytes = node.span().byte_range();
        self.parts.push(Part {
            lint_bytes: matches!(role, Role::Import { .. }).then(|| bytes.clone()),
            role,
            own_bytes: bytes.clone(),
            bytes,
            parent,
            module: self.module.clone(),
            is_private: false,
        });
        self.parts.len() - 1
    }

    fn item(&mut self, item: &Item, parent: Option<usize>) {
        let (role, visibility) = role_of(item);
        let index = self.add(role, item, parent);
        let part = &mut self.parts[index];
        part.is_private = visibility.is_some_and(is_private);
        match item {
            Item::Mod(module) => {
                part.own_bytes = 0..0;
                self.module.push(name(&module.ident));
                for item in module.content.iter().flat_map(|(_, items)| items) {
                    self.item(item, Some(index));
                }
                self.module.pop();
            }
            Item::Impl(block) if block.trait_.is_none() => {
                part.own_bytes.end = block.brace_token.span.open().byte_range().start;
                block.items.iter().for_each(|member| self.member(member, block, index));
            }
            Item::Trait(it) => part.lint_bytes = Some(it.ident.span().byte_range()),
            Item::Use(import) => {
                part.own_bytes = 0..0;
                self.use_tree(&import.tree, &[], index);
            }
            _ => {}
        }
    }

    fn member(&mut self, member: &ImplItem, block: &syn::ItemImpl, parent: usize) {
        let (ident, visibility, takes_self) = match member {
            ImplItem::Fn(it) => (&it.sig.ident, &it.vis, it.sig.receiver().is_some()),
            ImplItem::Const(it) => (&it.ident, &it.vis, false),
            _ => {
                self.add(Role::Unnamed, member, Some(parent));
                return;
            }
        };
        let owner = match &*block.self_ty {
            syn::Type::Path(it) => it.path.segments.last().map(|last| name(&last.ident)),
            _ => None,
        };
        let index =
            self.add(Role::Member { name: name(ident), owner, takes_self }, member, Some(parent));
        self.parts[index].is_private = is_private(visibility);
        self.parts[index].lint_bytes = Some(ident.span().byte_range());
    }

    fn use_tree(&mut self, tree: &UseTree, prefix: &[String], parent: usize) {
        let import = |source: &Ident, rename: Option<&Ident>| {
            let mut path = prefix.to_vec();
            path.extend((source != "self" || prefix.is_empty()).then(|| name(source)));
            Role::Import { name: rename.map_or_else(|| path[path.len() - 1].clone(), name), path }
        };
        let role = match tree {
            UseTree::Name(leaf) => import(&leaf.ident, None),
            UseTree::Rename(leaf) => import(&leaf.ident, Some(&leaf.rename)),
            UseTree::Glob(_) => Role::Glob,
            UseTree::Path(_) | UseTree::Group(_) => Role::Holder,
        };
        let index = self.add(role, tree, Some(parent));
        self.parts[index].is_private = self.parts[parent].is_private;
        match tree {
            UseTree::Path(branch) => {
                self.parts[index].own_bytes = branch.ident.span().byte_range();
                self.use_tree(&branch.tree, &[prefix, &[name(&branch.ident)]].concat(), index);
            }
            UseTree::Group(group) => {
                self.parts[index].own_bytes = 0..0;
                group.items.iter().for_each(|tree| self.use_tree(tree, prefix, index));
            }
            _ => {}
        }
    }
}

fn role_of(item: &Item) -> (Role, Option<&Visibility>) {
    match item {
        // The linker or the compiler may want these.
        Item::Fn(it) if it.sig.abi.is_some() => (Role::Unnamed, None),
        Item::Static(it) if !it.attrs.is_empty() => (Role::Unnamed, None),
        Item::Const(it) if it.ident == "_" => (Role::Unnamed, None),

        Item::Fn(it) => (Role::Item(name(&it.sig.ident)), Some(&it.vis)),
        Item::Static(it) => (Role::Item(name(&it.ident)), Some(&it.vis)),
        Item::Const(it) => (Role::Item(name(&it.ident)), Some(&it.vis)),
        Item::Mod(it) => (Role::Item(name(&it.ident)), Some(&it.vis)),
        Item::Type(it) => (Role::Item(name(&it.ident)), Some(&it.vis)),
        Item::Struct(it) => (Role::Type(name(&it.ident)), Some(&it.vis)),
        Item::Enum(it) => (Role::Type(name(&it.ident)), Some(&it.vis)),
        Item::Union(it) => (Role::Type(name(&it.ident)), Some(&it.vis)),
        Item::Use(it) => (Role::Holder, Some(&it.vis)),
        Item::Macro(syn::ItemMacro { ident: Some(ident), .. }) => (Role::Macro(name(ident)), None),
        Item::Trait(it) => {
            let members = it.items.iter().map(|member| match member {
                TraitItem::Fn(it) => Some(name(&it.sig.ident)),
                TraitItem::Const(it) => Some(name(&it.ident)),
                TraitItem::Type(it) => Some(name(&it.ident)),
                _ => None,
            });
            // A macro among the members may define any name.
            match members.collect() {
                Some(members) => (Role::Trait { name: name(&it.ident), members }, Some(&it.vis)),
                None => (Role::Unnamed, None),
            }
        }
        Item::Impl(it) if it.trait_.is_none() => (Role::Holder, None),
        Item::Impl(it) => (Role::TraitImpl(header_names(it)), None),
        _ => (Role::Unnamed, None),
    }
}

/// `Add`, `Offset` and `Pos` for `impl Add<Offset> for Pos`. A name after `::` is not plain.
fn header_names(block: &syn::ItemImpl) -> Vec<String> {
    use syn::visit::{self, Visit};

    struct Names(Vec<String>);
    impl Visit<'_> for Names {
        fn visit_path(&mut self, path: &syn::Path) {
            if path.segments.len() == 1 && path.leading_colon.is_none() {
                self.0.push(name(&path.segments[0].ident));
            }
            visit::visit_path(self, path);
        }
    }

    let mut names = Names(Vec::new());
    block.trait_.iter().for_each(|(path, _)| names.visit_path(path));
    names.visit_type(&block.self_ty);
    let is_parameter = |found: &String| block.generics.type_params().any(|it| it.ident == found);
    names.0.into_iter().filter(|found| !is_parameter(found)).collect()
}

fn name(ident: &Ident) -> String {
    ident.unraw().to_string()
}

fn is_private(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Inherited)
}
