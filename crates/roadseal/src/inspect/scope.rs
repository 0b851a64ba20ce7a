//! A certificate's permissions and region.

use roadseal_dot2::{
    Area, Extent, Grant, Permission, PermissionRange, Region, Scope, Ssp, SspRange, Subjects,
};

use super::outline::Outline;
use super::outline::Value::{Flag, Hex, Number, Words};
use super::values;

pub fn write(out: &mut Outline, scope: &Scope) {
    if let Some(limit) = scope.region {
        out.group("region", |out| region(out, limit));
    }
    if !scope.app.is_empty() {
        out.rows("app_permissions", scope.app, permission);
    }
    if !scope.issue.is_empty() {
        out.groups("issue_permissions", scope.issue, grant);
    }
    if !scope.request.is_empty() {
        out.groups("request_permissions", scope.request, grant);
    }
}

fn permission(out: &mut Outline, Permission { psid, ssp }: Permission) {
    values::service(out, psid);
    let kind = match ssp {
        Ssp::Absent => return,
        Ssp::Opaque(_) => "opaque",
        Ssp::Bitmap(_) => "bitmap",
        Ssp::Unknown => "unknown",
    };
    ssp.bytes().inspect(|bytes| out.field("ssp", Hex(bytes)));
    out.aside("ssp_kind", Words(&kind));
}

fn grant(out: &mut Outline, grant: Grant) {
    out.field("min_chain_length", Number(&grant.min_chain_length));
    out.field("chain_length_range", Number(&grant.chain_length_range));
    if grant.chain_length_range == -1 {
        out.aside("note", Words(&"no upper limit"));
    }
    out.row("ee_type", |out| {
        out.field("app", Flag(grant.app));
        out.field("enrol", Flag(grant.enrol));
    });
    let kind = match grant.subjects {
        Subjects::Explicit(_) => "explicit",
        Subjects::All => "all",
        Subjects::Unknown => "unknown",
    };
    out.field("subjects", Words(&kind));
    if let Subjects::Explicit(ranges) = grant.subjects {
        out.rows("services", ranges, permission_range);
    }
}

fn permission_range(out: &mut Outline, PermissionRange { psid, range }: PermissionRange) {
    values::service(out, psid);
    let kind = match range {
        SspRange::All => "all",
        SspRange::Opaque(_) => "opaque",
        SspRange::Bitmap { .. } => "bitmap",
        SspRange::Unknown => "unknown",
    };
    out.field("ssp_range", Words(&kind));
    match range {
        SspRange::Opaque(ssps) => out.array("ssps", ssps, |out, ssp| out.value(Hex(ssp))),
        SspRange::Bitmap { value, mask } => {
            out.field("value", Hex(value));
            out.field("mask", Hex(mask));
        }
        SspRange::All | SspRange::Unknown => {}
    }
}

fn region(out: &mut Outline, region: Region) {
    let mut kind = |name: &str| out.field("kind", Words(&name));
    match region {
        Region::Circle { centre, radius } => {
            kind("circle");
            out.row("centre", |out| values::position(out, centre));
            out.field("radius_m", Number(&radius));
        }
        Region::Rectangles(all) => {
            kind("rectangles");
            out.groups("rectangles", all, |out, one| {
                out.row("north_west", |out| values::position(out, one.north_west));
                out.row("south_east", |out| values::position(out, one.south_east));
            });
        }
        Region::Polygon(corners) => {
            kind("polygon");
            out.rows("corners", corners, values::position);
        }
        Region::Identified(areas) => {
            kind("identified");
            out.rows("areas", areas, area);
        }
        Region::Unknown => kind("unknown"),
    }
}

fn area(out: &mut Outline, Area { country, extent }: Area) {
    if extent == Extent::Unknown {
        return out.field("unknown", Flag(true));
    }
    out.field("country", Number(&country));
    match extent {
        Extent::Regions(all) => out.array("regions", all, |out, one| out.value(Number(&one))),
        Extent::Subregions(all) => out.rows("parts", all, |out, (region, subregions)| {
            out.field("region", Number(&region));
            out.array("subregions", subregions, |out, one| out.value(Number(&one)));
        }),
        Extent::Local(number) => out.field("local_region", Number(&number)),
        Extent::Whole | Extent::Unknown => {}
    }
}
