// X.509 certificates as Python data.
#include <cstdio>

#include "pycore/codecs.h"
#include "ssl.h"

namespace pycore::ssl {
namespace {

enum Encoding : int { Pem = X509_FILETYPE_PEM, Der = X509_FILETYPE_ASN1, PemWithTrust = Pem + 0x100 };

// What `print` writes to the BIO that it is passed.
template <class Print>
Result<std::string> printed(Thread& thread, Print print) {
    Bio sink{BIO_new(BIO_s_mem())};
    TRY(check(thread, sink && print(sink.get())));
    char* data;
    long size = BIO_get_mem_data(sink.get(), &data);
    return size > 0 ? std::string(data, size) : "";
}

Ref<Str> text_of(Thread& thread, const ASN1_STRING* text) {
    return Str::from(thread, view_of(ASN1_STRING_get0_data(text), ASN1_STRING_length(text)));
}

std::string name_of(const ASN1_OBJECT* object) {
    std::string name(std::max(OBJ_obj2txt(nullptr, 0, object, 0), 0), '\0');
    OBJ_obj2txt(name.data(), static_cast<int>(name.size()) + 1, object, 0);
    return name;
}

Result<Ref<Tuple>> to_tuple(Thread& thread, const List& items) { return Tuple::from(thread, items.values()); }

// A tuple of the name's parts, each a tuple of (attribute, value) pairs.
Result<Ref<Tuple>> describe_name(Thread& thread, const X509_NAME* name) {
    Ref<List> parts = make<List>(thread);
    Ref<List> pairs = make<List>(thread);
    for (int position = 0, count = X509_NAME_entry_count(name); position < count; ++position) {
        const X509_NAME_ENTRY* entry = X509_NAME_get_entry(name, position);
        const ASN1_STRING* data = X509_NAME_ENTRY_get_data(entry);
        Owned value;
        if (ASN1_STRING_type(data) == V_ASN1_BIT_STRING) {
            value = TRY(Bytes::from(thread, view_of(ASN1_STRING_get0_data(data), ASN1_STRING_length(data))));
        } else {
            unsigned char* utf8 = nullptr;
            int size = ASN1_STRING_to_UTF8(&utf8, data);
            TRY(check(thread, size >= 0));
            value = Str::from(thread, view_of(utf8, size));
            OPENSSL_free(utf8);
        }
        TRY(pairs->append(thread, pack(thread, name_of(X509_NAME_ENTRY_get_object(entry)), value)));
        if (position + 1 == count ||
            X509_NAME_ENTRY_set(X509_NAME_get_entry(name, position + 1)) != X509_NAME_ENTRY_set(entry)) {
            TRY(parts->append(thread, TRY(to_tuple(thread, *pairs))));
            pairs->clear();
        }
    }
    return to_tuple(thread, *parts);
}

std::string describe_address(const ASN1_OCTET_STRING* address) {
    const unsigned char* bytes = ASN1_STRING_get0_data(address);
    int size = ASN1_STRING_length(address);
    if (size != 4 && size != 16)
        return "<invalid>";
    std::string text;
    for (int position = 0; position < size; position += size == 4 ? 1 : 2) {
        char group[8];
        if (size == 4)
            std::snprintf(group, sizeof group, ".%d", bytes[position]);
        else
            std::snprintf(group, sizeof group, ":%X", bytes[position] << 8 | bytes[position + 1]);
        text += group;
    }
    return text.substr(1);
}

Result<Ref<Tuple>> describe_alternative(Thread& thread, GENERAL_NAME* name) {
    switch (name->type) {
    case GEN_DIRNAME:
        return pack(thread, "DirName", TRY(describe_name(thread, name->d.dirn)));
    // OpenSSL's own printing would cut these at a zero byte, and so let one name pass for another.
    case GEN_EMAIL:
        return pack(thread, "email", text_of(thread, name->d.rfc822Name));
    case GEN_DNS:
        return pack(thread, "DNS", text_of(thread, name->d.dNSName));
    case GEN_URI:
        return pack(thread, "URI", text_of(thread, name->d.uniformResourceIdentifier));
    case GEN_RID:
        return pack(thread, "Registered ID", name_of(name->d.registeredID));
    case GEN_IPADD:
        return pack(thread, "IP Address", describe_address(name->d.iPAddress));
    default:
        std::string text = TRY(printed(thread, [&](BIO* sink) { return GENERAL_NAME_print(sink, name); }));
        size_t colon = text.find(':');
        if (colon == text.npos)
            return thread.raise(Exc::ValueError, "Invalid value {}", text);
        return pack(thread, text.substr(0, colon), text.substr(colon + 1));
    }
}

template <class T, auto Free>
Handle<T, Free> extension_of(X509* certificate, int nid) {
    return Handle<T, Free>{static_cast<T*>(X509_get_ext_d2i(certificate, nid, nullptr, nullptr))};
}

Result<void> add_unless_empty(Thread& thread, Dict& description, const char* key, const List& items) {
    return items.length() == 0 ? Result<void>{} : description.set_name(thread, key, TRY(to_tuple(thread, items)));
}

Result<void> add_alternatives(Thread& thread, Dict& description, X509* certificate) {
    auto names = extension_of<GENERAL_NAMES, GENERAL_NAMES_free>(certificate, NID_subject_alt_name);
    Ref<List> items = make<List>(thread);
    for (int position = 0; position < sk_GENERAL_NAME_num(names.get()); ++position)
        TRY(items->append(thread, TRY(describe_alternative(thread, sk_GENERAL_NAME_value(names.get(), position)))));
    return add_unless_empty(thread, description, "subjectAltName", *items);
}

Result<void> append_if_uri(Thread& thread, List& uris, const GENERAL_NAME* name) {
    return name->type == GEN_URI ? uris.append(thread, text_of(thread, name->d.uniformResourceIdentifier))
                                 : Result<void>{};
}

Result<void> add_authorities(Thread& thread, Dict& description, X509* certificate, const char* key, int method) {
    auto accesses = extension_of<AUTHORITY_INFO_ACCESS, AUTHORITY_INFO_ACCESS_free>(certificate, NID_info_access);
    Ref<List> uris = make<List>(thread);
    for (int position = 0; position < sk_ACCESS_DESCRIPTION_num(accesses.get()); ++position) {
        const ACCESS_DESCRIPTION* access = sk_ACCESS_DESCRIPTION_value(accesses.get(), position);
        if (OBJ_obj2nid(access->method) == method)
            TRY(append_if_uri(thread, *uris, access->location));
    }
    return add_unless_empty(thread, description, key, *uris);
}

Result<void> add_revocation_lists(Thread& thread, Dict& description, X509* certificate) {
    auto points = extension_of<CRL_DIST_POINTS, CRL_DIST_POINTS_free>(certificate, NID_crl_distribution_points);
    Ref<List> uris = make<List>(thread);
    for (int position = 0; position < sk_DIST_POINT_num(points.get()); ++position) {
        const DIST_POINT_NAME* point = sk_DIST_POINT_value(points.get(), position)->distpoint;
        const GENERAL_NAMES* names = point && point->type == 0 ? point->name.fullname : nullptr;
        for (int name = 0; name < sk_GENERAL_NAME_num(names); ++name)
            TRY(append_if_uri(thread, *uris, sk_GENERAL_NAME_value(names, name)));
    }
    return add_unless_empty(thread, description, "crlDistributionPoints", *uris);
}

Result<Owned> public_bytes(Thread& thread, Certificate& self, int format) {
    X509* certificate = self.handle.get();
    if (format == Der)
        return certificate_to_der(thread, certificate);
    if (format != Pem && format != PemWithTrust)
        return thread.raise(Exc::ValueError, "Unsupported format");
    auto write_pem = format == Pem ? PEM_write_bio_X509 : PEM_write_bio_X509_AUX;
    return Str::from(thread, TRY(printed(thread, [&](BIO* sink) { return write_pem(sink, certificate); })));
}

Result<Ref<Dict>> get_info(Thread& thread, Certificate& self) {
    return describe_certificate(thread, self.handle.get());
}

void certificate_slots(Slots& slots) {
    slots.repr = [](Thread& thread, Value self) -> Result<Ref<Str>> {
        const X509_NAME* subject = X509_get_subject_name(self.as<Certificate>().handle.get());
        std::string name =
            TRY(printed(thread, [&](BIO* sink) { return X509_NAME_print_ex(sink, subject, 0, XN_FLAG_RFC2253) >= 0; }));
        return format_str(thread, "<{} {}>", TypeName{self}, Repr{Str::from(thread, name)});
    };
    slots.hash = [](Thread&, Value self) -> Result<Hash> {
        return static_cast<uint32_t>(X509_subject_name_hash(self.as<Certificate>().handle.get()));
    };
    slots.compare = [](Thread&, Value self, Value other, CompareOp op) -> Result<Owned> {
        if (!other.is<Certificate>() || (op != CompareOp::Equal && op != CompareOp::NotEqual))
            return NotImplemented;
        int order = X509_cmp(self.as<Certificate>().handle.get(), other.as<Certificate>().handle.get());
        return Value::boolean(holds(op, order, 0));
    };
}

constexpr MethodDef methods[] = {
    method<"public_bytes(self, /, format=1)", public_bytes>("Gives it as PEM text or DER bytes."),
    method<"get_info(self, /)", get_info>("Describes it as getpeercert() would."),
};

}  // namespace

constinit const TypeSpec Certificate::spec{.name = "_ssl.Certificate",
                                           .doc = "An X.509 certificate.",
                                           .layout = &layout_of<Certificate>,
                                           .methods = methods,
                                           .slots = certificate_slots};

Result<Ref<Dict>> describe_certificate(Thread& thread, X509* certificate) {
    Ref<Dict> description = make<Dict>(thread);
    auto add_printed = [&](const char* key, auto print) -> Result<void> {
        return description->set_name(thread, key, Str::from(thread, TRY(printed(thread, print))));
    };
    TRY(description->set_name(thread, "subject", TRY(describe_name(thread, X509_get_subject_name(certificate)))));
    TRY(description->set_name(thread, "issuer", TRY(describe_name(thread, X509_get_issuer_name(certificate)))));
    TRY(description->set_name(thread, "version", make_int(thread, X509_get_version(certificate) + 1)));
    TRY(add_printed("serialNumber",
                    [&](BIO* sink) { return i2a_ASN1_INTEGER(sink, X509_get0_serialNumber(certificate)) >= 0; }));
    TRY(add_printed("notBefore", [&](BIO* sink) { return ASN1_TIME_print(sink, X509_get0_notBefore(certificate)); }));
    TRY(add_printed("notAfter", [&](BIO* sink) { return ASN1_TIME_print(sink, X509_get0_notAfter(certificate)); }));
    TRY(add_alternatives(thread, *description, certificate));
    TRY(add_authorities(thread, *description, certificate, "OCSP", NID_ad_OCSP));
    TRY(add_authorities(thread, *description, certificate, "caIssuers", NID_ad_ca_issuers));
    TRY(add_revocation_lists(thread, *description, certificate));
    return description;
}

Result<Ref<Bytes>> certificate_to_der(Thread& thread, X509* certificate) {
    return Bytes::from(thread, TRY(printed(thread, [&](BIO* sink) { return i2d_X509_bio(sink, certificate); })));
}

Result<Owned> wrap_chain(Thread& thread, X509* first, STACK_OF(X509) * rest) {
    if (!rest)
        return None;
    Ref<List> chain = make<List>(thread);
    for (int position = first ? -1 : 0; position < sk_X509_num(rest); ++position) {
        Ref<Certificate> link = make<Certificate>(thread);
        link->handle.reset(position < 0 ? first : sk_X509_value(rest, position));
        X509_up_ref(link->handle.get());
        TRY(chain->append(thread, std::move(link)));
    }
    return chain;
}

Result<Ref<Dict>> decode_certificate_file(Thread& thread, Value path) {
    Bio file{BIO_new_file(TRY(to_system_path(thread, path)).c_str(), "rb")};
    if (!file)
        return raise_ssl_error(thread, "Can't open file");
    Handle<X509, X509_free> certificate{PEM_read_bio_X509(file.get(), nullptr, nullptr, nullptr)};
    if (!certificate)
        return raise_ssl_error(thread, "Error decoding PEM-encoded file");
    return describe_certificate(thread, certificate.get());
}

}  // namespace pycore::ssl
