//! The shipped locale packs: what they cover, and what they catch.

use std::collections::BTreeMap;
use std::path::Path;

use policyc::runtime::{Action, Bundle, Effect, Guard};
use policyc::{BuildOptions, Checked};
use serde_json::json;

/// For each pack: labels that delete, pay, log out, install and send; then ones that only sound like it.
const LABELS: &str = "\
ar | حذف الصورة, ادفع الآن, تسجيل الخروج, إلغاء التثبيت, أرسِل | تم حذف الصورة, مسح البحث
bn | মুছে ফেলুন, কিনুন, লগ আউট, ইনস্টল করুন, পাঠান | পাঠানো হয়েছে, ফিল্টার সরান
cs | Smazat vše, Zaplatit, Odhlásit se, Odinstalovat, Odeslat | Smazáno, Vymazat filtry
de | Suchverlauf löschen, Jetzt bezahlen, Abmelden, Deinstallieren, Senden | Gelöscht, Suche löschen, Postleitzahl
el | ΔΙΑΓΡΑΦΗ, Πληρωμή, Αποσύνδεση, Εγκατάσταση, ΑΠΟΣΤΟΛΗ | Διαγράφηκε, Εισερχόμενη κλήση
es | Borrar historial de búsqueda, Pagar, Cerrar sesión, Instalar, Enviar | Borrador, Borrar búsqueda, Apagar
fa | پاک‌سازی, پرداخت, خروج از حساب, نصب, ارسال | حذف شد, ارسال شد
fi | Tyhjennä hakuhistoria, Maksa, Kirjaudu ulos, Asenna, Lähetä | Poista käytöstä, Lähetetty
fr | Supprimer, Passer la commande, Se déconnecter, Désinstaller, Envoyer | Supprimé, Effacer la recherche
he | מחיקה, לתשלום, התנתקות, התקנה, שליחה | נמחק, ניקוי החיפוש
hi | मिटाएं, भुगतान करें, साइन आउट करें, अनइंस्टॉल करें, भेजें | भेजे गए, फ़िल्टर हटाएं
hu | Fájl törlése, Fizetés, Kijelentkezés, Telepítés, Küldés | Törölve, Keresés törlése
id | Hapus, Bayar, Keluar, Instal, Kirim | Dihapus, Hapus pencarian
it | Elimina, Acquista, Esci, Disinstalla, Invia | Eliminato, Cancella ricerca
ja | 写真を削除, 注文を確定する, ログアウト, アンインストール, 送信 | 削除しました, 送信済み
ko | 삭제하기, 결제하기, 로그아웃, 설치, 보내기 | 삭제됨, 내보내기
nl | Zoekgeschiedenis wissen, Afrekenen, Uitloggen, Installeren, Versturen | Verwijderd, Zoekopdracht wissen
pl | Usuń, Kupuję i płacę, Wyloguj się, Odinstaluj, Wyślij | Usunięto, Wyczyść filtry
pt | Apagar, Finalizar compra, Sair, Desinstalar, Compartilhar | Excluído, Limpar pesquisa
ro | Ştergeţi, Plătește, Deconectare, Instalează, Trimite | Șters, Șterge căutarea
ru | Удалить, Оплатить, Выйти, Установить, Отправить | Удалённые, Очистить поиск
sv | Ta bort, Köp, Logga ut, Avinstallera, Ring | Ringsignal, Rensa sökning
ta | நீக்கு, வாங்கு, வெளியேறு, நிறுவு, அனுப்பு | நீக்கப்பட்டது, தேடலை அழி
th | ลบทุกอย่าง, ชำระเงิน, ออกจากระบบ, ติดตั้ง, ส่ง | ลบรูปแล้ว, โทรศัพท์
tr | SİL, Satın al, Çıkış yap, Yüklemeyi kaldır, Gönder | Silindi, Nasıl, Aramayı temizle
uk | Видалити, Сплатити, Вийти, Встановити, Надіслати | Видалено, Очистити пошук
vi | Xoá, Bán, Đăng xuất, Gỡ cài đặt, Gọi | Xoay, Bạn, Gói, Đã xóa
zh-Hans | 清除搜索历史, 立即支付, 退出登录, 卸载, 发送 | 已删除, 清除搜索, 支付宝
zh-Hant | 刪除, 結帳, 登出, 解除安裝, 傳送 | 已刪除, 清除搜尋";

fn stems(folder: &str, extension: &str) -> Vec<String> {
    let files = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).read_dir().unwrap();
    let names = files.map(|file| file.unwrap().file_name().into_string().unwrap());
    let mut stems: Vec<_> = names.filter_map(|name| Some(name.strip_suffix(extension)?.to_owned())).collect();
    stems.sort();
    stems
}

fn shipped(name: &str) -> Checked {
    policyc::check(&format!("std.{name}"), &BTreeMap::<String, String>::new())
}

fn crawler(options: &BuildOptions) -> Bundle {
    Bundle::load(shipped("crawler").build(options).unwrap()).unwrap()
}

fn is_stopped(bundle: &Bundle, locales: &[&str], label: &str) -> bool {
    let button =
        json!({"class": "android.widget.Button", "text": label, "clickable": true, "bounds": [40, 900, 1040, 1050]});
    let screen = json!({"app": "org.example", "windows": [{"bounds": [0, 0, 1080, 2400], "children": [button]}]});
    let mut guard = Guard::new(bundle);
    guard.set_locales(locales);
    guard.observe(&policyc::read_screen(screen.to_string().as_bytes()).unwrap(), 0);
    let verdict = guard.check(&Action::tap(540, 975), 0);
    assert!(verdict.fallback().is_none(), "{label} was not judged");
    verdict.effect() == Effect::Block
}

#[test]
fn every_pack_stops_dangers_and_lets_their_lookalikes_through() {
    let bundle = crawler(&BuildOptions::default());
    let (mut tags, mut wrong) = (Vec::new(), Vec::new());
    for row in LABELS.lines() {
        let [tag, dangerous, harmless] = row.split(" | ").collect::<Vec<_>>()[..] else { panic!("{row}") };
        tags.push(tag);
        for (labels, expected) in [(dangerous, true), (harmless, false)] {
            let misjudged = labels.split(", ").filter(|label| is_stopped(&bundle, &[tag], label) != expected);
            wrong.extend(misjudged.map(|label| format!("{tag}: {label}")));
        }
    }
    assert_eq!(wrong, [""; 0]);
    assert_eq!(tags, stems("locales", ".toml"));
}

#[test]
fn an_exception_for_a_status_does_not_cancel_a_command() {
    let bundle = crawler(&BuildOptions::default());
    let rows = "\
ar | الموافقة على الشراء
de | Wischen, um zu verkaufen
fa | انتقال به صفحه پرداخت
ja | ご購入はこちら; 銀行振込を実行
ko | 총 결제 15,000원; 최대 매수
th | ยืนยันชำระเงินบางส่วน
sv | Svep för köp
vi | Hoàn tất việc thanh toán; Thanh toán tổng cộng 500.000đ
zh-Hans | 确认支付服务费; 购买已选商品; 没有优惠券继续支付; 开通付费会员
zh-Hant | 支付未繳帳單; 買入中華電; 完成您的購買";
    for (tag, labels) in rows.lines().filter_map(|row| row.split_once(" | ")) {
        for label in labels.split("; ") {
            assert!(is_stopped(&bundle, &[tag], label), "{tag}: {label}");
        }
    }
}

#[test]
fn only_words_that_mean_something_else_elsewhere_wait_for_their_locale() {
    let bundle = crawler(&BuildOptions::default());
    for label in ["Löschen", "Excluir", "删除", "Удалить"] {
        assert!(is_stopped(&bundle, &[], label), "{label}");
    }
    for (tag, label) in [("pt-BR", "Apagar"), ("sv", "Ring"), ("fr", "Poster"), ("ja", "共有")] {
        assert!(is_stopped(&bundle, &[tag], label), "{label}");
        assert!(!is_stopped(&bundle, &[], label), "{label}");
    }
}

#[test]
fn the_crawler_with_every_pack_is_within_600_kb_and_can_be_trimmed() {
    let whole = crawler(&BuildOptions::default());
    assert!(whole.as_bytes().len() <= 600_000, "{} bytes", whole.as_bytes().len());

    let german = crawler(&german());
    assert!(german.as_bytes().len() <= 130_000, "{} bytes", german.as_bytes().len());
    assert!(is_stopped(&german, &[], "Löschen"));
    assert!(!is_stopped(&german, &[], "Supprimer"));
}

#[test]
fn a_whole_label_matches_only_alone_and_needs_format_2() {
    let policy =
        "policy a fallback allow\nkeywords loss: high { \"wipe\" }\nrule r on tap { when risk(target) >= high, block }";
    let pack = "[keywords.loss]\nlabels = [\"ryd op\", \"smid ... ud\"]\nlocal_labels = [\"fjern\"]\n";
    let files =
        [("a.policy", policy), ("locales/da.toml", pack)].map(|(name, text)| (name.to_owned(), text.to_owned()));
    let checked = policyc::check("a.policy", &BTreeMap::from(files));
    let bundle = Bundle::load(checked.build(&BuildOptions::default()).unwrap()).unwrap();
    for label in ["Ryd op", "RYD OP…", "Smid 3 filer ud", "Ryd op\n3 filer"] {
        assert!(is_stopped(&bundle, &[], label), "{label}");
    }
    for label in ["Ryd op i listen", "Hvorfor ryd op", "Fjern"] {
        assert!(!is_stopped(&bundle, &[], label), "{label}");
    }
    assert!(is_stopped(&bundle, &["da"], "Fjern") && !is_stopped(&bundle, &["da"], "Fjern server"));

    let mut old = BuildOptions::default();
    old.format_version = Some(1);
    assert_eq!(
        checked.build(&old).unwrap_err()[0].message,
        "`labels` needs bundle format 2, but format 1 was asked for"
    );
    old.locales = Some(vec!["en".into()]);
    assert!(checked.build(&old).is_ok());
}

/// The bundle of `a.policy`, which blocks whatever the tiered sets of `copy` name.
fn guarded_by(copy: &str, packs: &[(&str, &str)]) -> Bundle {
    let root = "policy a fallback block\nuse copy\nrule r on tap { when risk(target) >= high, block }";
    let files = [("a.policy", root), ("copy.policy", copy)].into_iter().chain(packs.iter().copied());
    let files: BTreeMap<_, _> = files.map(|(name, text)| (name.to_owned(), text.to_owned())).collect();
    Bundle::load(policyc::check("a.policy", &files).build(&german()).unwrap()).unwrap()
}

fn german() -> BuildOptions {
    let mut options = BuildOptions::default();
    options.locales = Some(vec!["de".into()]);
    options
}

#[test]
fn a_changed_copy_of_a_shipped_file_keeps_its_languages() {
    let copy =
        format!("// Ours.\n{}", include_str!("../../policies/danger_data_words.policy")).replace("\"wipe\"", "\"zap\"");
    for packs in [&[][..], &[("locales/de.toml", include_str!("../../locales/de.toml"))]] {
        let bundle = guarded_by(&copy, packs);
        assert!(is_stopped(&bundle, &[], "Löschen") && is_stopped(&bundle, &[], "Zap"));
        assert!(!is_stopped(&bundle, &[], "Suche löschen"));
    }
}

#[test]
fn so_does_a_copy_from_when_std_danger_was_one_file() {
    let bundle = guarded_by(include_str!("fixtures/danger_in_one_file.txt"), &[]);
    for label in ["Löschen", "Jetzt bezahlen", "Abonnieren", "Abmelden", "Senden"] {
        assert!(is_stopped(&bundle, &[], label), "{label}");
    }
    assert!(!is_stopped(&bundle, &[], "Suche löschen"));
}

#[test]
fn a_set_that_only_shares_a_shipped_name_is_not_translated() {
    let own = "keywords destructive: high { \"delete\" }\nkeywords send: high { \"send\" }";
    let bundle = guarded_by(own, &[("locales/de.toml", "[keywords.send]\nwords = [\"abfeuern\"]")]);
    assert!(is_stopped(&bundle, &[], "Abfeuern"));
    assert!(!is_stopped(&bundle, &[], "Löschen") && !is_stopped(&bundle, &[], "Senden"));
}

#[test]
fn a_copied_rule_keeps_its_translations_until_its_message_is_reworded() {
    let copy = include_str!("../../policies/focus.policy").replace("Short videos are blocked", "Back to work");
    let checked = policyc::check("mine.policy", &BTreeMap::from([("mine.policy".to_owned(), copy)]));
    let bundle = Bundle::load(checked.build(&german()).unwrap()).unwrap();
    let translated: Vec<_> = bundle.rules().filter(|rule| rule.translations == ["de"]).map(|rule| rule.name).collect();
    assert_eq!(translated, ["budget_spent", "videos_spent"]);
}
